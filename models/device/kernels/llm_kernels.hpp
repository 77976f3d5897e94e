// The kernels of one LLM step on one device of each stage: times cover all the model's layers, however many
// stages share them. The weights are read once, whatever mix of prompt chunks and decodes the step holds;
// attention is paid for each sequence. Tokens choose their experts independently of one another.
#pragma once

#include <cstdint>
#include <vector>

#include "models/device/kernels/kernel.hpp"
#include "models/hardware/engine_spec.hpp"
#include "models/neural/llm.hpp"

namespace racksim {

/// What the busiest device does in one expert layer.
struct ExpertLoad {
  double rows = 0;     ///< Pairs of a token and an expert.
  double touched = 0;  ///< The expected number of its experts that get a token.
};

/// For a model with experts, and at least one token.
ExpertLoad busiest_expert_load(const LlmShard& shard, std::int64_t tokens_of_all_data_ranks);

class LlmKernels {
 public:
  /// `device` must outlive this.
  LlmKernels(const DeviceSpec& device, LlmShard shard, const EngineSpec& engine);

  [[nodiscard]] const LlmShard& shard() const { return shard_; }
  /// How many kernels a step runs in its layers.
  [[nodiscard]] double launches() const;

  /// Every layer for one data rank's tokens, with attention's fixed cost but not its work, and without the
  /// routed experts.
  KernelTime layers(std::int64_t tokens);
  /// The routed experts of every layer, on the busiest device.
  KernelTime experts(std::int64_t tokens_of_all_data_ranks);
  /// The output matrix, for the sequences that emit a token.
  KernelTime output(std::int64_t sequences);
  /// Attention of a prompt chunk over itself and the `cached` tokens before it.
  [[nodiscard]] KernelTime chunk_attention(std::int64_t cached, std::int64_t chunk) const;
  /// The full-attention layers in decoding, for each token of context. A sequence's queries share one read.
  [[nodiscard]] KernelTime decode_attention(std::int64_t queries = 1) const;
  /// The same for the window layers, for each token inside the window.
  [[nodiscard]] KernelTime decode_window_attention(std::int64_t queries = 1) const;

 private:
  [[nodiscard]] KernelTime work_out_layers(double tokens) const;
  [[nodiscard]] KernelTime work_out_experts(double tokens) const;
  /// Attention's matrices, `block`, and what lies between them.
  [[nodiscard]] KernelTime one_layer(double tokens, const GatedBlock& block) const;
  [[nodiscard]] KernelTime unrouted_product(double rows, const Matrix& matrix) const;
  /// Attention as if every layer scored so many pairs of the `own` tokens and those `before` them.
  [[nodiscard]] KernelTime prompt_attention(double pairs, double before, double own) const;

  const DeviceSpec* device_;
  LlmShard shard_;
  KernelSpeeds speeds_;
  double launch_s_;
  double pair_s_;         ///< Arithmetic for one query and one earlier token.
  double decode_pair_s_;  ///< The same in decoding.
  double expansion_s_;    ///< Expanding one cached token's latents.
  double token_read_s_;   ///< Reading one token's keys and values.
  double window_share_;   ///< Of the layers.
  std::vector<KernelTime> layers_by_tokens_;
  std::vector<KernelTime> experts_by_tokens_;
  std::vector<KernelTime> output_by_sequences_;
};

}  // namespace racksim
