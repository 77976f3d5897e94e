// A dense decoder with grouped-query attention and a gated feed-forward block, and one device's share of it
// under tensor parallelism: heads and feed-forward columns are divided, and KV heads are copied once there
// are fewer of them than devices.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "models/hardware/precision.hpp"
#include "sim/core/units.hpp"

namespace racksim {

struct LlmShape {
  std::string name;
  std::int64_t layers = 0;
  std::int64_t hidden = 0;
  std::int64_t heads = 0;
  std::int64_t kv_heads = 0;
  std::int64_t head_dim = 0;
  std::int64_t ffn = 0;
  std::int64_t vocab = 0;
  std::int64_t context = 0;  ///< The most tokens of prompt and answer together.
  bool tied_embeddings = false;
};

/// Why the model cannot be divided among so many devices, if it cannot.
std::optional<std::string> sharding_problem(const LlmShape& shape, std::int64_t tensor);

/// A weight matrix that maps `inputs` features to `outputs`.
struct Matrix {
  double outputs = 0;
  double inputs = 0;

  [[nodiscard]] double elements() const { return outputs * inputs; }
};

struct LlmShard {
  LlmShape shape;
  std::int64_t tensor = 1;
  Precision weights = Precision::bf16;
  Precision kv = Precision::bf16;

  /// Activations are 16-bit, or as wide as the weights if those are wider.
  [[nodiscard]] double activation_bytes() const;

  /// Query-key-value, attention output, gate-and-up, and down.
  [[nodiscard]] std::array<Matrix, 4> layer_matrices() const;
  [[nodiscard]] Matrix output_matrix() const;

  [[nodiscard]] double parameters() const;
  [[nodiscard]] Bytes weight_bytes() const { return Bytes{parameters() * element_bytes(weights)}; }
  [[nodiscard]] Bytes kv_bytes_per_token() const;
  /// The weights that every step reads: all but the input embedding.
  [[nodiscard]] Bytes step_weight_bytes() const;

  /// For one query and one earlier token, over all layers.
  [[nodiscard]] Flops attention_flops_per_pair() const;

  /// What one layer's norms, residuals, rotary embedding and gate read and write for one token.
  [[nodiscard]] Bytes elementwise_bytes_per_token() const;
  static constexpr int elementwise_kernels_per_layer = 4;

  /// One after attention and one after the feed-forward block of each layer.
  [[nodiscard]] std::int64_t all_reduces_per_step() const { return tensor > 1 ? 2 * shape.layers : 0; }
  [[nodiscard]] Bytes all_reduce_bytes_per_token() const {
    return Bytes{static_cast<double>(shape.hidden) * activation_bytes()};
  }
};

}  // namespace racksim
