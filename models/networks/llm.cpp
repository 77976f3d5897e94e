#include "models/networks/llm.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace racksim {
namespace {

double real(std::int64_t count) { return static_cast<double>(count); }

double query_width(const LlmShard& shard) {
  return real(shard.shape.heads * shard.shape.head_dim) / real(shard.tensor);
}

double key_width(const LlmShard& shard) {
  return real(std::max<std::int64_t>(1, shard.shape.kv_heads / shard.tensor) * shard.shape.head_dim);
}

double ffn_width(const LlmShard& shard) { return real(shard.shape.ffn) / real(shard.tensor); }

}  // namespace

std::optional<std::string> sharding_problem(const LlmShape& shape, std::int64_t tensor) {
  if (shape.heads % tensor != 0) {
    return fmt::format("{} attention heads do not divide among {} devices", shape.heads, tensor);
  }
  if (shape.kv_heads % tensor != 0 && tensor % shape.kv_heads != 0) {
    return fmt::format("{} KV heads neither divide among {} devices nor copy evenly to them", shape.kv_heads,
                       tensor);
  }
  return std::nullopt;
}

double LlmShard::activation_bytes() const { return std::max(2.0, element_bytes(weights)); }

std::array<Matrix, 4> LlmShard::layer_matrices() const {
  const double hidden = real(shape.hidden);
  return {{{query_width(*this) + 2 * key_width(*this), hidden},
           {hidden, query_width(*this)},
           {2 * ffn_width(*this), hidden},
           {hidden, ffn_width(*this)}}};
}

Matrix LlmShard::output_matrix() const { return {real(shape.vocab) / real(tensor), real(shape.hidden)}; }

double LlmShard::parameters() const {
  const double norm = real(shape.hidden);
  double layer = 2 * norm;
  for (const Matrix& matrix : layer_matrices()) layer += matrix.elements();
  return real(shape.layers) * layer + norm + (shape.tied_embeddings ? 1 : 2) * output_matrix().elements();
}

Bytes LlmShard::step_weight_bytes() const {
  return Bytes{(parameters() - (shape.tied_embeddings ? 0 : output_matrix().elements())) *
               element_bytes(weights)};
}

Bytes LlmShard::kv_bytes_per_token() const {
  return Bytes{real(shape.layers) * 2 * key_width(*this) * element_bytes(kv)};
}

// A score and a weighted value, each a multiply and an add.
Flops LlmShard::attention_flops_per_pair() const {
  return Flops{real(shape.layers) * 4 * query_width(*this)};
}

Bytes LlmShard::elementwise_bytes_per_token() const {
  const double norms_with_residual = 2 * 4 * real(shape.hidden);
  const double rotary = 2 * (query_width(*this) + key_width(*this));
  const double gate = 3 * ffn_width(*this);
  return Bytes{(norms_with_residual + rotary + gate) * activation_bytes()};
}

}  // namespace racksim
