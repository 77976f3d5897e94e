// The parts of an LLM step, lowered and timed, and remembered by their counts.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/device/kernels/kernel_model.hpp"

namespace racksim {

class LlmKernels {
 public:
  /// `device` must outlive this.
  LlmKernels(const DeviceSpec& device, const LlmShard& shard, const EngineSpec& engine)
      : lowering_{shard, arithmetic_on(device, shard)}, model_{make_roofline(device, engine)} {}

  [[nodiscard]] const LlmShard& shard() const { return lowering_.shard(); }
  [[nodiscard]] double launches() const { return lowering_.launches(); }

  /// These are as in `Lowering`.
  KernelTime layers(std::int64_t tokens) { return remembered(layers_, &Lowering::layers, tokens); }
  KernelTime experts(std::int64_t tokens) {
    return shard().shape.experts > 0 && tokens > 0 ? remembered(experts_, &Lowering::experts, tokens)
                                                   : KernelTime{};
  }
  KernelTime output(std::int64_t sequences) {
    return sequences > 0 ? remembered(output_, &Lowering::output, sequences) : KernelTime{};
  }
  [[nodiscard]] KernelTime chunk_attention(const Chunk& chunk) const {
    KernelTime sum;
    for (const AttentionWork& work : lowering_.attention())
      sum += model_->time(lowering_.prefill_attention(work, chunk));
    return sum;
  }
  /// Of the layers with that cache rule, for each token of context.
  [[nodiscard]] KernelTime decode_attention(CacheRule rule, std::int64_t queries = 1) const {
    KernelTime sum;
    for (const AttentionWork& work : lowering_.attention()) {
      if (work.cache == rule) sum += model_->time(op::DecodeAttention{&work, real(queries)});
    }
    return sum;
  }

 private:
  KernelTime remembered(std::vector<KernelTime>& table, OpList (Lowering::*part)(std::int64_t) const,
                        std::int64_t count) const {
    const auto index = static_cast<std::size_t>(count);
    if (index >= table.size()) table.resize(index + 1);
    if (table[index].total() == 0) table[index] = model_->total((lowering_.*part)(count));
    return table[index];
  }

  Lowering lowering_;
  std::unique_ptr<KernelModel> model_;
  std::vector<KernelTime> layers_;
  std::vector<KernelTime> experts_;
  std::vector<KernelTime> output_;
};

}  // namespace racksim
