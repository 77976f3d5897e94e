#include "models/device/llm_kernels.hpp"

#include <utility>

namespace racksim {
namespace {

template <class WorkOut>
KernelTime remembered(std::vector<KernelTime>& table, std::int64_t size, const WorkOut& work_out) {
  const auto index = static_cast<std::size_t>(size);
  if (index >= table.size()) table.resize(index + 1);
  if (table[index].total() == 0) table[index] = work_out(static_cast<double>(size));
  return table[index];
}

// Attention multiplies activations, so narrow weights do not speed it up.
FlopRate attention_rate(const DeviceSpec& device, const LlmShard& shard) {
  const Precision half = device.peak.contains(Precision::fp16) ? Precision::fp16 : Precision::bf16;
  const bool in_half = element_bytes(shard.weights) <= 2 && device.arithmetic_for(half).has_value();
  return peak_for(device, in_half ? half : shard.weights) * device.attention_efficiency;
}

}  // namespace

LlmKernels::LlmKernels(const DeviceSpec& device, LlmShard shard)
    : device_{&device},
      shard_{std::move(shard)},
      pair_s_{shard_.attention_flops_per_pair() / attention_rate(device, shard_)},
      token_read_s_{read_seconds(device, shard_.kv_bytes_per_token())},
      decode_attention_{overlap(pair_s_, token_read_s_)} {}

KernelTime LlmKernels::layers(std::int64_t tokens) {
  return remembered(layers_by_tokens_, tokens, [this](double rows) { return work_out_layers(rows); });
}

KernelTime LlmKernels::output(std::int64_t sequences) {
  if (sequences == 0) return {};
  return remembered(output_by_sequences_, sequences, [this](double rows) {
    return gemm_time(*device_, rows, shard_.output_matrix(), shard_.weights, shard_.activation_bytes());
  });
}

KernelTime LlmKernels::chunk_attention(std::int64_t cached, std::int64_t chunk) const {
  const auto before = static_cast<double>(cached);
  const auto own = static_cast<double>(chunk);
  return overlap(own * (before + (own + 1) / 2) * pair_s_, (before + own) * token_read_s_);
}

KernelTime LlmKernels::work_out_layers(double tokens) const {
  constexpr int attention_kernels = 1;
  KernelTime layer{(LlmShard::elementwise_kernels_per_layer + attention_kernels) * device_->kernel_overhead_s,
                   read_seconds(*device_, shard_.elementwise_bytes_per_token() * tokens)};
  for (const Matrix& matrix : shard_.layer_matrices()) {
    layer += gemm_time(*device_, tokens, matrix, shard_.weights, shard_.activation_bytes());
  }
  return layer * static_cast<double>(shard_.shape.layers);
}

}  // namespace racksim
