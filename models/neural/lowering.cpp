#include "models/neural/lowering.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace racksim {
namespace {

/// Merges the groups that differ in that part alone.
template <class Kind>
std::vector<LayerGroup> ignoring(Kind LayerGroup::* part, const LlmShape& shape) {
  std::vector<LayerGroup> merged;
  for (LayerGroup group : layer_groups(shape)) {
    group.*part = {};
    const auto like = std::ranges::find_if(merged, [&](LayerGroup other) {
      other.count = group.count;
      return other == group;
    });
    if (like == merged.end()) {
      merged.push_back(group);
    } else {
      like->count += group.count;
    }
  }
  return merged;
}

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
    : shard_{std::move(shard)}, arithmetic_{arithmetic}, blocks_{ignoring(&LayerGroup::cache, shard_.shape)} {
  const double all = real(shard_.shape.layers);
  for (const LayerGroup& group : ignoring(&LayerGroup::feed_forward, shard_.shape)) {
    attention_.push_back(
        {group.cache, real(group.count) / all, shard_.attention_flops_per_pair(group.mixer),
         shard_.decode_flops_per_pair(group.mixer), Flops{all * 2 * shard_.latent_expansion().elements()},
         shard_.layer_kv_bytes_per_token(group.mixer) * all, real(shard_.shape.head_dim), arithmetic});
  }
  // So that the shares sum to exactly one.
  attention_.front().layer_share = 1;
  for (const AttentionWork& work : std::span{attention_}.subspan(1))
    attention_.front().layer_share -= work.layer_share;
}

double Lowering::launches() const {
  constexpr double routing_and_experts = 2 + 2 + small_expert_kernels;
  double kernels = 0;
  for (const LayerGroup& group : blocks_) {
    kernels +=
        real(group.count) * (small_kernels(group) + real(std::ssize(shard_.attention_matrices(group.mixer))) +
                             (block_of(group).width > 0 ? 2 : 0) +
                             (group.feed_forward == FeedForward::routed_experts ? routing_and_experts : 0));
  }
  return kernels;
}

OpList Lowering::layers(std::int64_t tokens) const {
  const double rows = real(tokens);
  OpList list{{1, {op::Launches{launches()}}}};
  for (const LayerGroup& group : blocks_) {
    const GatedBlock block = block_of(group);
    std::vector<Matrix> matrices = shard_.attention_matrices(group.mixer);
    if (block.width > 0) std::ranges::copy(block.matrices(), std::back_inserter(matrices));
    std::vector<LlmOp>& ops = list.emplace_back(OpGroup{real(group.count)}).ops;
    ops.emplace_back(
        op::Elementwise{small_kernels(group), shard_.elementwise_bytes_per_token(group.mixer, block) * rows});
    for (const Matrix& matrix : matrices) ops.emplace_back(op::Gemm{rows, matrix, arithmetic_.unrouted});
    if (group.feed_forward == FeedForward::routed_experts)
      ops.emplace_back(op::Gemm{rows, shard_.router_matrix(), arithmetic_.unrouted, 1});
  }
  return list;
}

OpList Lowering::experts(std::int64_t tokens_of_all_data_ranks) const {
  const ExpertLoad load = busiest_expert_load(shard_, tokens_of_all_data_ranks);
  const GatedBlock block = shard_.expert_block();
  const Bytes moved{load.rows * (3 * block.width + block.hidden) * shard_.activation_bytes()};
  OpGroup group{real(shard_.shape.expert_layers()), {op::Elementwise{small_expert_kernels, moved}}};
  for (const Matrix& matrix : block.matrices())
    group.ops.emplace_back(op::GroupedGemm{load.rows / load.touched, load.touched, matrix, shard_.weights});
  return {std::move(group)};
}

OpList Lowering::output(std::int64_t sequences) const {
  return {{1, {op::Gemm{real(sequences), shard_.output_matrix(), arithmetic_.unrouted}}}};
}

op::PrefillAttention Lowering::prefill_attention(const AttentionWork& work, const Chunk& chunk) const {
  const double before = real(chunk.cached);
  const double own = real(chunk.tokens);
  if (work.cache == CacheRule::whole_context) return {&work, own * (before + (own + 1) / 2), before, own};
  const double window = real(shard_.shape.window);
  const double filling = std::clamp(window - before, 0.0, own);  // Queries that still see every token.
  const double pairs = filling * (before + (filling + 1) / 2) + (own - filling) * window;
  return {&work, pairs, std::min(before, window - 1), own};
}

GatedBlock Lowering::block_of(const LayerGroup& group) const {
  return group.feed_forward == FeedForward::dense ? shard_.dense_block() : shard_.shared_block();
}

double Lowering::small_kernels(const LayerGroup& group) const {
  constexpr int in_every_layer = 4;  // Two norms, the rotary embedding and attention.
  constexpr int quantisers = 4;      // FP8 and FP4 quantise the activations before each product.
  const bool head_norms = shard_.shape.qk_norm || group.mixer == Mixer::latent_attention;
  return in_every_layer + (block_of(group).width > 0 ? 1 : 0) + (head_norms ? 1 : 0) +
         (arithmetic_.quantises_activations ? quantisers : 0);
}

}  // namespace racksim
