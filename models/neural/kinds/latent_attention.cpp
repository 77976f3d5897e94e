// Multi-head latent attention, after vLLM's DeepseekV2MLAAttention. Every tensor rank has the whole cache and
// the whole down-projections.
#include <algorithm>

#include "models/neural/kinds/kinds.hpp"

namespace racksim::kinds {
namespace {

/// FlashMLA's sparse kernels keep the rotary part at 16 bits, and an FP32 scale for every 128 of the rest.
Bytes latent_row(const LatentAttention& attention, Precision kv) {
  const double each = element_bytes(kv);
  if (!attention.heads.indexer || each >= 2)
    return Bytes{real(attention.kv_rank + attention.rope_dim) * each};
  return Bytes{real(attention.kv_rank) * (each + 4.0 / 128) + real(attention.rope_dim) * 2};
}

}  // namespace

void add(const LatentAttention& attention, const LlmShard& shard, LayerWork& work) {
  const Heads& heads = attention.heads;
  const double hidden = real(shard.shape.hidden);
  const double count = local_heads(heads, shard);
  const double latent = real(attention.kv_rank + attention.rope_dim);
  const double rank = real(attention.query_rank);
  const double queries = count * real(heads.dim + attention.rope_dim);
  const double results = count * real(attention.value_dim);
  const Matrix expansion{count * real(heads.dim) + results, real(attention.kv_rank)};

  const double inputs = (rank > 0 ? rank : queries) + latent + gate_width(heads, shard, attention.value_dim);
  work.projections.push_back({Part::attention, {inputs, hidden}, heads.bias});
  if (rank > 0) work.projections.push_back({Part::query_up, {queries, rank}, heads.bias});
  work.projections.push_back({Part::kv_up, expansion, heads.bias});
  work.projections.push_back({Part::attention_output, {hidden, results}, heads.bias});
  add_heads(heads, shard, attention.value_dim, work);
  const double normed = real(attention.kv_rank) + rank;
  work.small_parameters += normed;
  ++work.small_kernels;
  work.moved_per_token += 2 * (count + 1) * real(attention.rope_dim) + 2 * normed;

  const Bytes row = latent_row(attention, shard.kv);
  (heads.windowed ? work.cache.per_window_token : work.cache.per_token) += row;
  work.reads.push_back({.reach = reach_of(heads),
                        .per_pair = Flops{2 * (queries + results)},
                        .per_decode_pair = Flops{2 * count * (latent + real(attention.kv_rank))},
                        .to_expand = Flops{2 * expansion.elements()},
                        .per_token = row,
                        .head_dim = real(heads.dim),
                        .heads_on_a_key = count,
                        .latent = true});
  // vLLM expands a long context in pieces of this many tokens. Sparse attention expands only a short one.
  constexpr std::int64_t piece = 65'536;
  const std::int64_t expanded = heads.indexer ? shard.shape.sparse_tokens : shard.shape.context;
  work.workspace = Bytes{real(std::min(piece, expanded)) * expansion.outputs * element_bytes(shard.wide())};
  if (!heads.indexer) return;
  add_indexer(*heads.indexer, rank > 0 ? rank : hidden, shard, work);
  for (CacheRead& read : work.reads) read.divisible_by_query = true;
  work.resharded_per_token = count * (latent + real(attention.kv_rank));
}

Problem tensor_problem(const LatentAttention& attention, std::int64_t tensor) {
  return unless_divided(attention.heads.count, "attention heads", tensor);
}

}  // namespace racksim::kinds
