#include "models/device/kernels/llm_kernels.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/device/kernels/attention.hpp"
#include "models/device/kernels/gemm.hpp"

namespace racksim {
namespace {

template <class WorkOut>
KernelTime remembered(std::vector<KernelTime>& table, std::int64_t size, const WorkOut& work_out) {
  const auto index = static_cast<std::size_t>(size);
  if (index >= table.size()) table.resize(index + 1);
  if (table[index].total() == 0) table[index] = work_out(real(size));
  return table[index];
}

/// Attention multiplies activations, which narrow weights leave 16 bits wide. A device with no such rate has
/// only that of the weights.
Precision wide_precision(const DeviceSpec& device, const LlmShard& shard) {
  const Precision half = device.peak.contains(Precision::fp16) ? Precision::fp16 : Precision::bf16;
  return element_bytes(shard.weights) <= 2 && device.arithmetic_for(half) ? half : shard.weights;
}

FlopRate pair_rate(const DeviceSpec& device, const LlmShard& shard) {
  return attention_rate(device, wide_precision(device, shard), real(shard.shape.head_dim));
}

Precision unrouted_precision(const DeviceSpec& device, const LlmShard& shard) {
  return shard.unrouted_weights() == shard.weights ? shard.weights : wide_precision(device, shard);
}

/// One sorts the rows by expert, one gates them, and one reads the results to sum them.
constexpr double small_expert_kernels = 3;

/// The kernels of a layer that are not matrix products.
double small_kernels(const DeviceSpec& device, const LlmShard& shard, const GatedBlock& block) {
  constexpr int in_every_layer = 4;  // Two norms, the rotary embedding and attention.
  constexpr int quantisers = 4;      // One before each product whose arithmetic is narrow.
  const bool head_norms = shard.shape.qk_norm || shard.shape.latent_attention();
  const Precision stored = shard.unrouted_weights();
  const bool quantises = element_bytes(device.arithmetic_for(stored).value_or(stored)) < 2;
  return in_every_layer + (block.width > 0 ? 1 : 0) + (head_norms ? 1 : 0) + (quantises ? quantisers : 0);
}

/// Engines merge about half of such kernels into their neighbours.
KernelTime small_kernel_cost(const DeviceSpec& device, double kernels) {
  return fixed_cost(device) * (kernels / 2);
}

/// The chance that no token chooses an expert. Its popularity is gamma-distributed around `chance`, and the
/// first token chooses exactly as many experts however they differ.
double untouched(double chance, double tokens, double popularity_cv) {
  if (chance >= 1) return 0;
  const double mean_choices = -(tokens - 1) * std::log1p(-chance);
  const double variance = popularity_cv * popularity_cv;
  const double exponent = variance == 0 ? mean_choices : std::log1p(variance * mean_choices) / variance;
  return (1 - chance) * std::exp(-exponent);
}

}  // namespace

ExpertLoad busiest_expert_load(const LlmShard& shard, std::int64_t tokens_of_all_data_ranks) {
  const double tokens = real(tokens_of_all_data_ranks);
  const double local = real(shard.local_experts());
  const double chosen = real(shard.shape.experts_per_token);
  // However great the skew, a token chooses no more than its share of experts, and none of them twice.
  const double each_token = std::min({chosen * shard.expert_skew / real(shard.expert), chosen, local});
  const double touched = local * (1 - untouched(each_token / local, tokens, shard.popularity_cv));
  return {std::max(1.0, tokens * each_token), std::max(1.0, touched)};
}

LlmKernels::LlmKernels(const DeviceSpec& device, LlmShard shard, const EngineSpec& engine)
    : device_{&device},
      shard_{std::move(shard)},
      speeds_{engine.speeds},
      launch_s_{engine.launch_overhead_s},
      pair_s_{shard_.attention_flops_per_pair() / pair_rate(device, shard_)},
      decode_pair_s_{shard_.decode_flops_per_pair() / pair_rate(device, shard_)},
      expansion_s_{Flops{real(shard_.shape.layers) * 2 * shard_.latent_expansion().elements()} /
                   gemm_rate(device, unrouted_precision(device, shard_))},
      token_read_s_{
          decode_read_seconds(device, shard_.layer_kv_bytes_per_token() * real(shard_.shape.layers))},
      window_share_{real(shard_.shape.window_layers) / real(shard_.shape.layers)} {}

double LlmKernels::launches() const {
  const auto in_layer = [this](const GatedBlock& block) {
    return small_kernels(*device_, shard_, block) + real(std::ssize(shard_.attention_matrices())) +
           (block.width > 0 ? 2 : 0);
  };
  constexpr double routing_and_experts = 2 + 2 + small_expert_kernels;
  const LlmShape& shape = shard_.shape;
  return real(shape.layers - shape.expert_layers()) * in_layer(shard_.dense_block()) +
         real(shape.expert_layers()) * (in_layer(shard_.shared_block()) + routing_and_experts);
}

KernelTime LlmKernels::layers(std::int64_t tokens) {
  return remembered(layers_by_tokens_, tokens, [this](double rows) { return work_out_layers(rows); });
}

KernelTime LlmKernels::experts(std::int64_t tokens_of_all_data_ranks) {
  if (shard_.shape.experts == 0 || tokens_of_all_data_ranks == 0) return {};
  return remembered(experts_by_tokens_, tokens_of_all_data_ranks,
                    [this](double tokens) { return work_out_experts(tokens); });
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
  return overlap(real(queries) * decode_pair_s_, token_read_s_) *
         ((1 - window_share_) / speeds_.decode_attention);
}

KernelTime LlmKernels::decode_window_attention(std::int64_t queries) const {
  return overlap(real(queries) * decode_pair_s_, token_read_s_) * (window_share_ / speeds_.decode_attention);
}

// Latent attention either expands the cached tokens again or works on the latents, whichever is quicker.
KernelTime LlmKernels::prompt_attention(double pairs, double before, double own) const {
  return overlap(std::min(pairs * pair_s_ + before * expansion_s_, pairs * decode_pair_s_),
                 (before + own) * token_read_s_) *
         (1 / speeds_.prompt_attention);
}

KernelTime LlmKernels::work_out_layers(double tokens) const {
  const LlmShape& shape = shard_.shape;
  const KernelTime dense =
      KernelTime{launches() * launch_s_, 0} +
      one_layer(tokens, shard_.dense_block()) * real(shape.layers - shape.expert_layers());
  if (shape.experts == 0) return dense;
  const KernelTime routing =
      unrouted_product(tokens, shard_.router_matrix()) + small_kernel_cost(*device_, 1);
  return dense + (one_layer(tokens, shard_.shared_block()) + routing) * real(shape.expert_layers());
}

KernelTime LlmKernels::work_out_experts(double tokens) const {
  const ExpertLoad load = busiest_expert_load(shard_, std::llround(tokens));
  const GatedBlock block = shard_.expert_block();
  const Bytes moved{load.rows * (3 * block.width + block.hidden) * shard_.activation_bytes()};
  KernelTime layer =
      small_kernel_cost(*device_, small_expert_kernels) + KernelTime{0, read_seconds(*device_, moved)};
  for (const Matrix& matrix : block.matrices()) {
    const GemmShape grouped{load.rows / load.touched, matrix.outputs, matrix.inputs, shard_.weights,
                            load.touched};
    const double slower_s =
        gemm_flops(grouped) / gemm_rate(*device_, shard_.weights) * (1 / speeds_.experts - 1);
    layer += gemm_time(*device_, grouped) + KernelTime{slower_s, 0};
  }
  return layer * real(shard_.shape.expert_layers());
}

KernelTime LlmKernels::one_layer(double tokens, const GatedBlock& block) const {
  const bool gated = block.width > 0;
  KernelTime layer =
      small_kernel_cost(*device_, small_kernels(*device_, shard_, block)) +
      KernelTime{0, read_seconds(*device_, shard_.elementwise_bytes_per_token(block) * tokens)};
  for (const Matrix& matrix : shard_.attention_matrices()) layer += unrouted_product(tokens, matrix);
  if (!gated) return layer;
  for (const Matrix& matrix : block.matrices()) layer += unrouted_product(tokens, matrix);
  return layer;
}

KernelTime LlmKernels::unrouted_product(double rows, const Matrix& matrix) const {
  return gemm_time(*device_, {rows, matrix.outputs, matrix.inputs, unrouted_precision(*device_, shard_)}) *
         (1 / speeds_.gemm);
}

}  // namespace racksim
