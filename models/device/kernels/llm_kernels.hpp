// The parts of an LLM step, lowered and timed, and remembered by their counts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "models/device/kernels/measured_kernels.hpp"

namespace racksim {

class LlmKernels {
 public:
  /// `device` must outlive this.
  LlmKernels(const DeviceSpec& device, const LlmShard& shard, const EngineSpec& engine,
             Pass pass = Pass::model, const MeasuredKernels& measured = {})
      : lowering_{shard, arithmetic_on(device, shard), pass},
        model_{make_kernel_model(device, engine, measured)},
        divides_queries_{shard.tensor > 1 && lowering_.resharding_layers() > 0 &&
                         std::ranges::count(engine.sparse_query_sharding, device.architecture.name) > 0} {}

  [[nodiscard]] const Lowering& lowering() const { return lowering_; }

  /// These are as in `Lowering`.
  KernelTime layers(std::int64_t tokens) { return remembered(layers_, &Lowering::layers, tokens); }
  KernelTime experts(std::int64_t tokens) {
    return lowering_.expert_layers() > 0 && tokens > 0 ? remembered(experts_, &Lowering::experts, tokens)
                                                       : KernelTime{};
  }
  KernelTime output(std::int64_t sequences) {
    return sequences > 0 ? remembered(output_, &Lowering::output, sequences) : KernelTime{};
  }
  /// Whether the tensor ranks divide its sparse attention by query, not by head, as vLLM's ShardQ does.
  [[nodiscard]] bool divides_queries(const Chunk& chunk) const {
    constexpr std::int64_t least_tokens = 1024;
    return divides_queries_ && chunk.tokens >= least_tokens &&
           chunk.cached + chunk.tokens > lowering_.shard().shape.sparse_tokens;
  }
  [[nodiscard]] bool may_divide_queries() const { return divides_queries_; }
  /// Its attention and recurrences.
  [[nodiscard]] KernelTime chunk_mixing(const Chunk& chunk) const {
    KernelTime sum;
    for (const AttentionWork& work : lowering_.attention()) {
      op::PrefillAttention attention = lowering_.prefill_attention(work, chunk);
      if (work.read.divisible_by_query && divides_queries(chunk))
        attention.shards = real(lowering_.shard().tensor);
      sum += model_->time(attention);
    }
    for (const RecurrentWork& work : lowering_.recurrences())
      sum += model_->time(op::PrefillScan{&work, real(chunk.tokens)});
    return sum;
  }
  /// Of the layers with that reach, for each token of context.
  [[nodiscard]] KernelTime decode_attention(Reach reach, std::int64_t queries = 1) const {
    KernelTime sum;
    for (const AttentionWork& work : lowering_.attention()) {
      if (work.read.reach == reach) sum += model_->time(op::DecodeAttention{&work, real(queries)});
    }
    return sum;
  }
  /// For each decoding sequence.
  [[nodiscard]] KernelTime state_update(std::int64_t queries = 1) const {
    KernelTime sum;
    for (const RecurrentWork& work : lowering_.recurrences())
      sum += model_->time(op::DecodeUpdate{&work, real(queries)});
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
  bool divides_queries_;
  std::vector<KernelTime> layers_;
  std::vector<KernelTime> experts_;
  std::vector<KernelTime> output_;
};

}  // namespace racksim
