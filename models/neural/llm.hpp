// A decoder with grouped-query or latent attention and gated feed-forward blocks, dense or routed to experts,
// and one device's share of it. A replica is data x tensor x pipeline devices:
// - `tensor` divides heads and the columns of dense blocks and shared experts; each `data` rank has a copy.
//   KV heads are copied once there are fewer of them than devices, and a latent cache always is.
// - A stage's data x tensor devices form `expert` groups. Each group has its own routed experts, and divides
//   their columns among its devices.
// - `pipeline` divides the layers; earlier stages take the odd ones.
// Vision towers, prediction modules and the scales of quantised weights (but for MXFP4's) are left out.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/hardware/precision.hpp"
#include "sim/core/units.hpp"

namespace racksim {

/// What mixes a layer's tokens.
enum class Mixer : std::uint8_t { grouped_query_attention, latent_attention };
inline constexpr std::array mixers{Mixer::grouped_query_attention, Mixer::latent_attention};

struct LlmShape {
  std::string name;
  std::int64_t layers = 0;
  std::int64_t hidden = 0;
  std::int64_t heads = 0;
  std::int64_t kv_heads = 0;  ///< Unused under latent attention.
  std::int64_t head_dim = 0;  ///< Under latent attention, without `rope_dim`.
  std::int64_t ffn = 0;       ///< With experts, the width of each.
  std::int64_t vocab = 0;
  std::int64_t context = 0;  ///< The most tokens of prompt and answer together.
  bool tied_embeddings = false;

  std::int64_t experts = 0;  ///< Routed, in each expert layer.
  std::int64_t experts_per_token = 0;
  std::int64_t window = 0;  ///< The tokens that a window layer attends to, the query's own among them.
  std::int64_t window_layers = 0;
  std::int64_t shared_experts = 0;
  std::int64_t dense_layers = 0;  ///< The first layers of a model with experts, which have none.
  std::int64_t dense_ffn = 0;     ///< Their width.

  std::int64_t kv_rank = 0;     ///< Above zero for latent attention.
  std::int64_t query_rank = 0;  ///< Zero if queries are not compressed.
  std::int64_t rope_dim = 0;
  std::int64_t value_dim = 0;

  bool qk_norm = false;
  bool attention_bias = false;
  bool attention_sinks = false;
  bool ffn_bias = false;
  bool router_bias = false;
  bool quantise_experts_only = false;
  std::optional<Precision> stored_precision = std::nullopt;  ///< Of the checkpoint's weights.

  [[nodiscard]] std::int64_t expert_layers() const { return experts > 0 ? layers - dense_layers : 0; }
  [[nodiscard]] bool latent_attention() const { return kv_rank > 0; }

  bool operator==(const LlmShape&) const = default;
};

/// A weight matrix that maps `inputs` features to `outputs`.
struct Matrix {
  double outputs = 0;
  double inputs = 0;

  [[nodiscard]] double elements() const { return outputs * inputs; }
};

/// A gated feed-forward block, or a device's columns of one.
struct GatedBlock {
  double hidden = 0;
  double width = 0;

  /// Gate-and-up, and down.
  [[nodiscard]] std::array<Matrix, 2> matrices() const { return {{{2 * width, hidden}, {hidden, width}}}; }
};

struct LlmShard {
  LlmShape shape;
  std::int64_t tensor = 1;
  Precision weights = Precision::bf16;
  Precision kv = Precision::bf16;
  std::int64_t data = 1;
  std::int64_t pipeline = 1;
  std::int64_t expert = 1;
  std::int64_t redundant_experts = 0;
  double expert_skew = 1;    ///< The busiest device's expert load over the mean.
  double popularity_cv = 0;  ///< The standard deviation of the experts' popularity, over its mean.

  /// Activations are 16-bit, or as wide as the weights if those are wider.
  [[nodiscard]] double activation_bytes() const;
  /// Of every weight outside the routed experts.
  [[nodiscard]] Precision unrouted_weights() const;

  [[nodiscard]] std::vector<Matrix> attention_matrices(Mixer mixer) const;
  [[nodiscard]] GatedBlock dense_block() const;
  /// An expert layer's shared experts, side by side.
  [[nodiscard]] GatedBlock shared_block() const;
  [[nodiscard]] GatedBlock expert_block() const;
  [[nodiscard]] Matrix router_matrix() const;
  [[nodiscard]] Matrix output_matrix() const;
  /// What expands one token's latent into keys and values.
  [[nodiscard]] Matrix latent_expansion() const;
  /// The routed experts of one layer that a device has a part of.
  [[nodiscard]] std::int64_t local_experts() const { return (shape.experts + redundant_experts) / expert; }

  // These four are for the fullest device.
  [[nodiscard]] double parameters() const;
  [[nodiscard]] Bytes weight_bytes() const;
  /// The weights that a step may read: all but the input embedding.
  [[nodiscard]] Bytes step_weight_bytes() const;
  /// Window layers count as full ones do.
  [[nodiscard]] Bytes kv_bytes_per_token() const;

  [[nodiscard]] Bytes layer_kv_bytes_per_token(Mixer mixer) const;

  /// For one query and one earlier token, as if all layers had that mixer.
  [[nodiscard]] Flops attention_flops_per_pair(Mixer mixer) const;
  /// The same in decoding, where latent attention works on the latent itself.
  [[nodiscard]] Flops decode_flops_per_pair(Mixer mixer) const;

  /// What the norms, residuals, rotary embedding and gate of a layer with `block` move for one token.
  [[nodiscard]] Bytes elementwise_bytes_per_token(Mixer mixer, const GatedBlock& block) const;

  /// One after attention and one after the feed-forward block of each layer.
  [[nodiscard]] std::int64_t all_reduces_per_step() const { return tensor > 1 ? 2 * shape.layers : 0; }
  [[nodiscard]] Bytes all_reduce_bytes_per_token() const {
    return Bytes{static_cast<double>(shape.hidden) * activation_bytes()};
  }
};

/// Why the model cannot be divided so, and what would mend it; nothing if it can.
std::optional<std::string> sharding_problem(const LlmShard& shard);

}  // namespace racksim
