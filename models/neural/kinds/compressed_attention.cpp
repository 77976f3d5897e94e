// DeepSeek-V4's attention, after vLLM's models/deepseek_v4. A query reads the window, and either all the
// compressed rows or those that its indexer chooses. Every tensor rank has the whole cache.
#include "models/neural/kinds/kinds.hpp"

namespace racksim::kinds {
namespace {

/// A narrow row keeps its rotary part at 16 bits, and a scale byte for every 64 values.
Bytes compressed_row(const CompressedAttention& attention, Precision kv) {
  const double each = element_bytes(kv);
  const double dim = real(attention.heads.dim);
  const double rotary = real(attention.rope_dim);
  return Bytes{each >= 2 ? dim * each : (dim - rotary) * each + rotary * 2 + dim / 64};
}

/// Pools values by a learned gate. Its state is those of the tokens that no row holds yet, in FP32.
/// `projected` is the part of its matrix that the caller has added.
void add_compressor(const CompressedAttention& attention, std::int64_t dim, double projected,
                    const LlmShard& shard, LayerWork& work) {
  // The pools of a layer with an indexer overlap by half.
  const double overlap = attention.heads.indexer ? 2 : 1;
  const double width = 2 * overlap * real(dim);
  const double tokens = real(attention.compression);
  work.projections.push_back({.part = Part::unquantised,
                              .matrix = {width - projected, real(shard.shape.hidden)},
                              .overlapped = true});
  work.small_parameters += (tokens * overlap + 1) * real(dim);
  work.small_kernels += 2;
  work.moved_per_token += 2 * width;
  work.cache.per_sequence += Bytes{overlap * tokens * width * element_bytes(Precision::fp32)};
}

}  // namespace

void add(const CompressedAttention& attention, const LlmShard& shard, LayerWork& work) {
  const Heads& heads = attention.heads;
  const double hidden = real(shard.shape.hidden);
  const double count = local_heads(heads, shard);
  const double dim = real(heads.dim);
  const double rank = real(attention.query_rank);
  const double groups = real(attention.output_groups) / real(shard.tensor);
  const double output_rank = real(attention.output_rank);

  work.projections.push_back(
      {Part::attention, {rank + dim + gate_width(heads, shard, heads.dim), hidden}, heads.bias});
  work.projections.push_back({Part::query_up, {count * dim, rank}, heads.bias});
  work.projections.push_back(
      {Part::attention_output, {output_rank, count * dim / groups}, heads.bias, groups});
  work.projections.push_back({Part::attention_output, {hidden, groups * output_rank}, heads.bias});
  add_heads(heads, shard, heads.dim, work);
  work.small_parameters += rank + dim;
  work.small_kernels += 2;  // The norms, and turning the results back.
  work.moved_per_token += 4 * count * dim + 2 * (rank + dim);

  const Bytes row = compressed_row(attention, shard.kv);
  const auto read = [&](Reach reach, double tokens_in_a_row) {
    const Flops pair{4 * count * dim / tokens_in_a_row};
    work.reads.push_back({.reach = reach,
                          .per_pair = pair,
                          .per_decode_pair = pair,
                          .per_token = row / tokens_in_a_row,
                          .head_dim = dim,
                          .heads_on_a_key = count,
                          .latent = true});
  };
  work.cache.per_window_token += row;
  read(Reach::window, 1);
  if (attention.compression == 0) return;
  work.cache.per_token += row / real(attention.compression);
  read(heads.indexer ? Reach::selection : Reach::whole_context, real(attention.compression));
  add_compressor(attention, heads.dim, 0, shard, work);
  if (!heads.indexer || heads.indexer->reused) return;
  add_indexer(*heads.indexer, rank, shard, work);
  add_compressor(attention, heads.indexer->head_dim, real(heads.indexer->head_dim), shard, work);
}

Problem tensor_problem(const CompressedAttention& attention, std::int64_t tensor) {
  return unless_divided(attention.output_groups, "output groups", tensor);
}

}  // namespace racksim::kinds
