#include "models/device/llm_kernels.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/device/gemm.hpp"

namespace racksim {
namespace {

double real(std::int64_t count) { return static_cast<double>(count); }

template <class WorkOut>
KernelTime remembered(std::vector<KernelTime>& table, std::int64_t size, const WorkOut& work_out) {
  const auto index = static_cast<std::size_t>(size);
  if (index >= table.size()) table.resize(index + 1);
  if (table[index].total() == 0) table[index] = work_out(real(size));
  return table[index];
}

/// For what narrow weights leave 16 bits wide. A device with no such rate has only that of the weights.
FlopRate wide_peak(const DeviceSpec& device, const LlmShard& shard) {
  const Precision half = device.peak.contains(Precision::fp16) ? Precision::fp16 : Precision::bf16;
  const bool in_half = element_bytes(shard.weights) <= 2 && device.arithmetic_for(half).has_value();
  return peak_for(device, in_half ? half : shard.weights);
}

// Attention multiplies activations, so narrow weights do not speed it up.
FlopRate attention_rate(const DeviceSpec& device, const LlmShard& shard) {
  return wide_peak(device, shard) * device.architecture.attention.efficiency;
}

}  // namespace

ExpertLoad busiest_expert_load(const LlmShard& shard, std::int64_t tokens_of_all_data_ranks) {
  const double tokens = real(tokens_of_all_data_ranks);
  const double local = real(shard.local_experts());
  const double chosen = real(shard.shape.experts_per_token);
  // However great the skew, a token chooses no more than its share of experts, and none of them twice.
  const double each_token = std::min({chosen * shard.expert_skew / real(shard.expert), chosen, local});
  const double touched = local * (1 - std::pow(1 - each_token / local, tokens));
  return {std::max(1.0, tokens * each_token), std::max(1.0, touched)};
}

LlmKernels::LlmKernels(const DeviceSpec& device, LlmShard shard)
    : device_{&device},
      shard_{std::move(shard)},
      unrouted_peak_{shard_.unrouted_weights() == shard_.weights ? peak_for(device, shard_.weights)
                                                                 : wide_peak(device, shard_)},
      pair_s_{shard_.attention_flops_per_pair() / attention_rate(device, shard_)},
      decode_pair_s_{shard_.decode_flops_per_pair() / attention_rate(device, shard_)},
      expansion_s_{Flops{real(shard_.shape.layers) * 2 * shard_.latent_expansion().elements()} /
                   (unrouted_peak_ * device.architecture.gemm.efficiency)},
      token_read_s_{read_seconds(device, shard_.layer_kv_bytes_per_token() * real(shard_.shape.layers))},
      window_share_{real(shard_.shape.window_layers) / real(shard_.shape.layers)} {}

KernelTime LlmKernels::layers(std::int64_t tokens) {
  return remembered(layers_by_tokens_, tokens, [this](double rows) { return work_out_layers(rows); });
}

KernelTime LlmKernels::experts(std::int64_t tokens_of_all_data_ranks) const {
  if (shard_.shape.experts == 0 || tokens_of_all_data_ranks == 0) return {};
  const ExpertLoad load = busiest_expert_load(shard_, tokens_of_all_data_ranks);
  const GatedBlock block = shard_.expert_block();
  const double activation = shard_.activation_bytes();
  // One kernel sorts the rows by expert, one gates them, and one reads the results to sum them.
  constexpr int small_kernels = 3;
  KernelTime layer{small_kernels * device_->architecture.kernel_overhead_s,
                   read_seconds(*device_, Bytes{load.rows * (3 * block.width + block.hidden) * activation})};
  for (const Matrix& matrix : block.matrices())
    layer += gemm_time(
        *device_, {load.rows / load.touched, matrix.outputs, matrix.inputs, shard_.weights, load.touched});
  return layer * real(shard_.shape.expert_layers());
}

KernelTime LlmKernels::output(std::int64_t sequences) {
  if (sequences == 0) return {};
  return remembered(output_by_sequences_, sequences,
                    [this](double rows) { return unrouted_product(rows, shard_.output_matrix()); });
}

KernelTime LlmKernels::chunk_attention(std::int64_t cached, std::int64_t chunk) const {
  const double before = real(cached);
  const double own = real(chunk);
  const KernelTime full = prompt_attention(own * (before + (own + 1) / 2), before, own);
  if (window_share_ == 0) return full;
  const double window = real(shard_.shape.window);
  const double filling = std::clamp(window - before, 0.0, own);  // Queries that still see every token.
  const double pairs = filling * (before + (filling + 1) / 2) + (own - filling) * window;
  return full * (1 - window_share_) +
         prompt_attention(pairs, std::min(before, window - 1), own) * window_share_;
}

KernelTime LlmKernels::decode_attention(std::int64_t queries) const {
  return overlap(real(queries) * decode_pair_s_, token_read_s_) * (1 - window_share_);
}

KernelTime LlmKernels::decode_window_attention(std::int64_t queries) const {
  return overlap(real(queries) * decode_pair_s_, token_read_s_) * window_share_;
}

// Latent attention either expands the cached tokens again or works on the latents, whichever is quicker.
KernelTime LlmKernels::prompt_attention(double pairs, double before, double own) const {
  return overlap(std::min(pairs * pair_s_ + before * expansion_s_, pairs * decode_pair_s_),
                 (before + own) * token_read_s_);
}

KernelTime LlmKernels::work_out_layers(double tokens) const {
  const LlmShape& shape = shard_.shape;
  const KernelTime dense =
      one_layer(tokens, shard_.dense_block()) * real(shape.layers - shape.expert_layers());
  if (shape.experts == 0) return dense;
  const KernelTime choice{device_->architecture.kernel_overhead_s, 0};
  const KernelTime routing = unrouted_product(tokens, shard_.router_matrix()) + choice;
  return dense + (one_layer(tokens, shard_.shared_block()) + routing) * real(shape.expert_layers());
}

KernelTime LlmKernels::one_layer(double tokens, const GatedBlock& block) const {
  const bool gated = block.width > 0;
  const bool head_norms = shard_.shape.qk_norm || shard_.shape.latent_attention();
  constexpr int in_every_layer = 4;  // Two norms, the rotary embedding and attention.
  const int small_kernels = in_every_layer + (gated ? 1 : 0) + (head_norms ? 1 : 0);
  KernelTime layer{small_kernels * device_->architecture.kernel_overhead_s,
                   read_seconds(*device_, shard_.elementwise_bytes_per_token(block) * tokens)};
  for (const Matrix& matrix : shard_.attention_matrices()) layer += unrouted_product(tokens, matrix);
  if (!gated) return layer;
  for (const Matrix& matrix : block.matrices()) layer += unrouted_product(tokens, matrix);
  return layer;
}

KernelTime LlmKernels::unrouted_product(double rows, const Matrix& matrix) const {
  return gemm_time(*device_, {rows, matrix.outputs, matrix.inputs, shard_.unrouted_weights()});
}

}  // namespace racksim
