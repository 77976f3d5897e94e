// The kernels of one LLM step on one device. The weights are read once, whatever mix of prompt chunks and
// decodes the step holds; attention is paid for each sequence.
#pragma once

#include <cstdint>
#include <vector>

#include "models/device/kernel.hpp"

namespace racksim {

class LlmKernels {
 public:
  /// `device` must outlive this.
  LlmKernels(const DeviceSpec& device, LlmShard shard);

  [[nodiscard]] const LlmShard& shard() const { return shard_; }

  /// Every layer for so many tokens, with attention's fixed cost but not its work.
  KernelTime layers(std::int64_t tokens);
  /// The output matrix, for the sequences that emit a token.
  KernelTime output(std::int64_t sequences);
  /// Attention of a prompt chunk over itself and the `cached` tokens before it.
  [[nodiscard]] KernelTime chunk_attention(std::int64_t cached, std::int64_t chunk) const;
  /// Attention in decoding, for each token of context.
  [[nodiscard]] KernelTime decode_attention() const { return decode_attention_; }

 private:
  [[nodiscard]] KernelTime work_out_layers(double tokens) const;

  const DeviceSpec* device_;
  LlmShard shard_;
  double pair_s_;        ///< Arithmetic for one query and one earlier token.
  double token_read_s_;  ///< Reading one token's keys and values.
  KernelTime decode_attention_;
  std::vector<KernelTime> layers_by_tokens_;
  std::vector<KernelTime> output_by_sequences_;
};

}  // namespace racksim
