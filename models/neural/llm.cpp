#include "models/neural/llm.hpp"

#include <algorithm>

#include "models/neural/layers.hpp"

namespace racksim {
namespace {

bool latent(Mixer mixer) { return mixer == Mixer::latent_attention; }

double local_heads(const LlmShard& shard) { return real(shard.shape.heads) / real(shard.tensor); }

double query_width(const LlmShard& shard) {
  return local_heads(shard) * real(shard.shape.head_dim + shard.shape.rope_dim);
}

/// Of attention's result.
double value_width(const LlmShard& shard, Mixer mixer) {
  const LlmShape& shape = shard.shape;
  return local_heads(shard) * real(latent(mixer) ? shape.value_dim : shape.head_dim);
}

/// The values that one layer caches for a token.
double cached_width(const LlmShard& shard, Mixer mixer) {
  const LlmShape& shape = shard.shape;
  if (latent(mixer)) return real(shape.kv_rank + shape.rope_dim);
  return real(2 * std::max<std::int64_t>(1, shape.kv_heads / shard.tensor) * shape.head_dim);
}

double matrix_parameters(const Matrix& matrix, bool bias) {
  return matrix.elements() + (bias ? matrix.outputs : 0);
}

double block_parameters(const GatedBlock& block, bool bias) {
  if (block.width == 0) return 0;
  const auto [up, down] = block.matrices();
  return matrix_parameters(up, bias) + matrix_parameters(down, bias);
}

/// With the layer's norms.
double attention_parameters(const LlmShard& shard, Mixer mixer) {
  const LlmShape& shape = shard.shape;
  double sum = real(2 * shape.hidden + shape.kv_rank + shape.query_rank);
  if (shape.qk_norm) sum += real(2 * shape.head_dim);
  if (shape.attention_sinks) sum += local_heads(shard);
  for (const Matrix& matrix : shard.attention_matrices(mixer))
    sum += matrix_parameters(matrix, shape.attention_bias);
  return sum;
}

/// The parameters that one device holds.
struct Holding {
  double unrouted = 0;
  double routed = 0;
  double looked_up = 0;  ///< Those of `unrouted` that no step reads whole.

  [[nodiscard]] double bytes(const LlmShard& shard) const {
    return unrouted * element_bytes(shard.unrouted_weights()) + routed * element_bytes(shard.weights);
  }
};

Holding stage_holding(const LlmShard& shard, std::int64_t stage) {
  const LlmShape& shape = shard.shape;
  const auto first_layer = [&](std::int64_t of) {
    return of * (shape.layers / shard.pipeline) + std::min(of, shape.layers % shard.pipeline);
  };
  const std::int64_t layers = first_layer(stage + 1) - first_layer(stage);
  const std::vector<LayerGroup> groups = layer_groups(shape);
  const std::int64_t dense = count_layers(groups, &LayerGroup::feed_forward, FeedForward::dense,
                                          first_layer(stage), first_layer(stage + 1));
  const double sparse = real(layers - dense);

  Holding held;
  held.routed = sparse * real(shard.local_experts()) * block_parameters(shard.expert_block(), shape.ffn_bias);
  for (const Mixer mixer : mixers) {
    held.unrouted +=
        real(count_layers(groups, &LayerGroup::mixer, mixer, first_layer(stage), first_layer(stage + 1))) *
        attention_parameters(shard, mixer);
  }
  held.unrouted = held.unrouted + real(dense) * block_parameters(shard.dense_block(), shape.ffn_bias) +
                  sparse * (block_parameters(shard.shared_block(), shape.ffn_bias) +
                            matrix_parameters(shard.router_matrix(), shape.router_bias));
  const bool last = stage == shard.pipeline - 1;
  if (last) held.unrouted += real(shape.hidden) + shard.output_matrix().elements();
  if (stage == 0 && !(last && shape.tied_embeddings)) held.looked_up = shard.output_matrix().elements();
  held.unrouted += held.looked_up;
  return held;
}

Holding fullest(const LlmShard& shard) {
  Holding most;
  for (std::int64_t stage = 0; stage < shard.pipeline; ++stage) {
    const Holding held = stage_holding(shard, stage);
    if (held.bytes(shard) > most.bytes(shard)) most = held;
  }
  return most;
}

}  // namespace

double LlmShard::activation_bytes() const { return std::max(2.0, element_bytes(weights)); }

Precision LlmShard::unrouted_weights() const {
  return shape.quantise_experts_only && element_bytes(weights) < 2 ? Precision::bf16 : weights;
}

std::vector<Matrix> LlmShard::attention_matrices(Mixer mixer) const {
  const double hidden = real(shape.hidden);
  const Matrix result{hidden, value_width(*this, mixer)};
  const Matrix queries_and_cache{query_width(*this) + cached_width(*this, mixer), hidden};
  if (!latent(mixer)) return {queries_and_cache, result};
  if (shape.query_rank == 0) return {queries_and_cache, latent_expansion(), result};
  const double rank = real(shape.query_rank);
  return {
      {rank + cached_width(*this, mixer), hidden}, {query_width(*this), rank}, latent_expansion(), result};
}

GatedBlock LlmShard::dense_block() const {
  return {real(shape.hidden), real(shape.experts > 0 ? shape.dense_ffn : shape.ffn) / real(tensor)};
}

GatedBlock LlmShard::shared_block() const {
  return {real(shape.hidden), real(shape.shared_experts * shape.ffn) / real(tensor)};
}

GatedBlock LlmShard::expert_block() const {
  return {real(shape.hidden), real(shape.ffn * expert) / real(data * tensor)};
}

Matrix LlmShard::router_matrix() const { return {real(shape.experts), real(shape.hidden)}; }

Matrix LlmShard::output_matrix() const { return {real(shape.vocab) / real(tensor), real(shape.hidden)}; }

Matrix LlmShard::latent_expansion() const {
  return {local_heads(*this) * real(shape.head_dim + shape.value_dim), real(shape.kv_rank)};
}

double LlmShard::parameters() const {
  const Holding held = fullest(*this);
  return held.unrouted + held.routed;
}

Bytes LlmShard::weight_bytes() const { return Bytes{fullest(*this).bytes(*this)}; }

Bytes LlmShard::step_weight_bytes() const {
  Holding held = fullest(*this);
  held.unrouted -= held.looked_up;
  return Bytes{held.bytes(*this)};
}

Bytes LlmShard::kv_bytes_per_token() const {
  Bytes widest;
  for (const LayerGroup& group : layer_groups(shape))
    widest = std::max(widest, layer_kv_bytes_per_token(group.mixer));
  return widest * real((shape.layers + pipeline - 1) / pipeline);
}

Bytes LlmShard::layer_kv_bytes_per_token(Mixer mixer) const {
  return Bytes{cached_width(*this, mixer) * element_bytes(kv)};
}

// A score and a weighted value, each a multiply and an add.
Flops LlmShard::attention_flops_per_pair(Mixer mixer) const {
  return Flops{real(shape.layers) * 2 * (query_width(*this) + value_width(*this, mixer))};
}

Flops LlmShard::decode_flops_per_pair(Mixer mixer) const {
  if (!latent(mixer)) return attention_flops_per_pair(mixer);
  return Flops{real(shape.layers) * 2 * local_heads(*this) *
               (cached_width(*this, mixer) + real(shape.kv_rank))};
}

Bytes LlmShard::elementwise_bytes_per_token(Mixer mixer, const GatedBlock& block) const {
  const double norms_with_residual = 2 * 4 * real(shape.hidden);
  const double rotated = latent(mixer) ? (local_heads(*this) + 1) * real(shape.rope_dim)
                                       : query_width(*this) + cached_width(*this, mixer) / 2;
  const double head_norms = shape.qk_norm ? 2 * rotated : 2 * real(shape.kv_rank + shape.query_rank);
  return Bytes{(norms_with_residual + 2 * rotated + head_norms + 3 * block.width) * activation_bytes()};
}

}  // namespace racksim
