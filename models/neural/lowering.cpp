#include "models/neural/lowering.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace racksim {
namespace {

constexpr std::array feed_forwards{FeedForward::dense, FeedForward::routed_experts};

/// One sorts the rows by expert, one gates them, and one reads the results to sum them.
constexpr double small_expert_kernels = 3;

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

Lowering::Lowering(LlmShard shard, const Arithmetic& arithmetic)
    : shard_{std::move(shard)},
      groups_{layer_groups(shard_.shape)},
      attention_{shard_.attention_flops_per_pair(),
                 shard_.decode_flops_per_pair(),
                 Flops{real(shard_.shape.layers) * 2 * shard_.latent_expansion().elements()},
                 shard_.layer_kv_bytes_per_token() * real(shard_.shape.layers),
                 real(shard_.shape.head_dim),
                 arithmetic},
      window_share_{real(count_layers(groups_, &LayerGroup::cache, CacheRule::sliding_window)) /
                    real(shard_.shape.layers)} {}

double Lowering::launches() const {
  constexpr double routing_and_experts = 2 + 2 + small_expert_kernels;
  double kernels = count(FeedForward::routed_experts) * routing_and_experts;
  for (const FeedForward kind : feed_forwards) {
    const GatedBlock block = block_of(kind);
    kernels += count(kind) * (small_kernels(block) + real(std::ssize(shard_.attention_matrices())) +
                              (block.width > 0 ? 2 : 0));
  }
  return kernels;
}

OpList Lowering::layers(std::int64_t tokens) const {
  const double rows = real(tokens);
  const Precision precision = attention_.arithmetic.unrouted;
  OpList list{{1, {op::Launches{launches()}}}};
  for (const FeedForward kind : feed_forwards) {
    if (count(kind) == 0) continue;
    const GatedBlock block = block_of(kind);
    std::vector<Matrix> matrices = shard_.attention_matrices();
    if (block.width > 0) std::ranges::copy(block.matrices(), std::back_inserter(matrices));
    std::vector<LlmOp>& ops = list.emplace_back(OpGroup{count(kind)}).ops;
    ops.emplace_back(op::Elementwise{small_kernels(block), shard_.elementwise_bytes_per_token(block) * rows});
    for (const Matrix& matrix : matrices) ops.emplace_back(op::Gemm{rows, matrix, precision});
    if (kind == FeedForward::routed_experts)
      ops.emplace_back(op::Gemm{rows, shard_.router_matrix(), precision, 1});
  }
  return list;
}

OpList Lowering::experts(std::int64_t tokens_of_all_data_ranks) const {
  const ExpertLoad load = busiest_expert_load(shard_, tokens_of_all_data_ranks);
  const GatedBlock block = shard_.expert_block();
  const Bytes moved{load.rows * (3 * block.width + block.hidden) * shard_.activation_bytes()};
  OpGroup group{count(FeedForward::routed_experts), {op::Elementwise{small_expert_kernels, moved}}};
  for (const Matrix& matrix : block.matrices())
    group.ops.emplace_back(op::GroupedGemm{load.rows / load.touched, load.touched, matrix, shard_.weights});
  return {std::move(group)};
}

OpList Lowering::output(std::int64_t sequences) const {
  return {{1, {op::Gemm{real(sequences), shard_.output_matrix(), attention_.arithmetic.unrouted}}}};
}

op::PrefillAttention Lowering::prefill_attention(CacheRule rule, const Chunk& chunk) const {
  const double before = real(chunk.cached);
  const double own = real(chunk.tokens);
  if (rule == CacheRule::whole_context)
    return {&attention_, own * (before + (own + 1) / 2), before, own, layer_share(rule)};
  const double window = real(shard_.shape.window);
  const double filling = std::clamp(window - before, 0.0, own);  // Queries that still see every token.
  const double pairs = filling * (before + (filling + 1) / 2) + (own - filling) * window;
  return {&attention_, pairs, std::min(before, window - 1), own, layer_share(rule)};
}

op::DecodeAttention Lowering::decode_attention(CacheRule rule, std::int64_t queries) const {
  return {&attention_, real(queries), layer_share(rule)};
}

double Lowering::count(FeedForward kind) const {
  return real(count_layers(groups_, &LayerGroup::feed_forward, kind));
}

GatedBlock Lowering::block_of(FeedForward kind) const {
  return kind == FeedForward::dense ? shard_.dense_block() : shard_.shared_block();
}

double Lowering::small_kernels(const GatedBlock& block) const {
  constexpr int in_every_layer = 4;  // Two norms, the rotary embedding and attention.
  constexpr int quantisers = 4;      // FP8 and FP4 quantise the activations before each product.
  const bool head_norms = shard_.shape.qk_norm || groups_.front().mixer == Mixer::latent_attention;
  return in_every_layer + (block.width > 0 ? 1 : 0) + (head_norms ? 1 : 0) +
         (attention_.arithmetic.quantises_activations ? quantisers : 0);
}

}  // namespace racksim
