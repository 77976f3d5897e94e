#include "models/neural/lowering.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace racksim {
namespace {

/// The chance that no token chooses an expert. Its popularity is gamma-distributed around `chance`, and the
/// first token chooses exactly as many experts however they differ.
double untouched(double chance, double tokens, double popularity_cv) {
  if (chance >= 1) return 0;
  const double mean_choices = -(tokens - 1) * std::log1p(-chance);
  const double variance = popularity_cv * popularity_cv;
  const double exponent = variance == 0 ? mean_choices : std::log1p(variance * mean_choices) / variance;
  return (1 - chance) * std::exp(-exponent);
}

/// The mean of the largest of so many standard normal draws, within 0.07 up to 100 of them.
double expected_maximum(double draws) { return 0.815 * std::pow(std::log(draws), 0.76); }

/// The pairs of a query and a token that it sees, for the first so many queries.
double causal_pairs(double queries) { return queries * (queries + 1) / 2; }

double pairs_within(double queries, double limit) {
  return causal_pairs(std::min(queries, limit)) + std::max(0.0, queries - limit) * limit;
}

double pairs_in_chunks(double queries, double chunk) {
  return std::floor(queries / chunk) * causal_pairs(chunk) + causal_pairs(std::fmod(queries, chunk));
}

}  // namespace

ExpertLoad busiest_expert_load(const LlmShard& shard, std::int64_t tokens_of_all_data_ranks) {
  const double tokens = real(tokens_of_all_data_ranks);
  const double local = real(shard.local_experts());
  const double chosen = real(shard.shape.experts_per_token);
  // However great the skew, a token chooses no more than its share of experts, and none of them twice.
  const double each_token = std::min({chosen * shard.expert_skew / real(shard.expert), chosen, local});
  const double missed = untouched(each_token / local, tokens, shard.popularity_cv);
  // Groups get unequal loads, by chance and by their experts' popularity, and the step waits for the most
  // loaded. Redundant experts come with a balancer, which evens out the popularity.
  const double luck = expected_maximum(real(shard.expert));
  const double mean = tokens * each_token;
  const double unevenness = shard.redundant_experts > 0 ? 0 : shard.popularity_cv * mean;
  const double rows = std::min(mean + luck * std::sqrt(mean + unevenness * unevenness / local),
                               tokens * std::min(chosen, local));
  const double touched = local * (1 - missed) + luck * std::sqrt(local * missed * (1 - missed));
  return {std::max(1.0, rows), std::max(1.0, std::min({touched, local, rows}))};
}

Lowering::Lowering(LlmShard shard, Arithmetic arithmetic, Pass pass)
    : shard_{std::move(shard)}, arithmetic_{std::move(arithmetic)} {
  for (const auto& [layer, depths] : shard_.shape.groups) {
    if (pass == Pass::model && !layer.predicts) add_group(layer, real(std::ssize(depths)));
    if (pass == Pass::draft && depths.front() == shard_.shape.layers) add_group(layer, 1);
  }
}

void Lowering::add_group(const Layer& layer, double count) {
  LayerWork& work = groups_.emplace_back(Group{count, work_of(shard_, layer), layer.stored}).work;
  // FP8 and FP4 quantise the activations before each of a sublayer's two large products.
  const auto quantises = [&](const Projection& each, std::initializer_list<Part> parts) {
    return std::ranges::count(parts, each.part) > 0 &&
           element_bytes(format_of(each.part, layer.stored).activations) < 2;
  };
  const auto any = [&](const std::vector<Projection>& among, std::initializer_list<Part> parts) {
    return std::ranges::any_of(among, [&](const Projection& each) { return quantises(each, parts); });
  };
  if (any(work.projections, {Part::attention, Part::attention_output})) work.small_kernels += 2;
  if (any(work.projections, {Part::ffn, Part::shared_experts}) || any(work.expert_matrices, {Part::experts}))
    work.small_kernels += 2;

  const bool routes = !work.expert_matrices.empty();
  const auto layers_with = [&](auto read) { return std::ranges::any_of(work.reads, read) ? count : 0; };
  layers_ += count;
  (layers_with(&CacheRead::latent) > 0 ? launches_.latent : launches_.attention) +=
      work.reads.empty() ? 0 : count;
  // The top-k over thousands of scores is what takes the time. Blocks of many tokens leave only a few.
  launches_.indexers += layers_with([](const CacheRead& read) { return read.scores_per_pair >= Bytes{1}; });
  launches_.sparse += layers_with(
      [](const CacheRead& read) { return read.reach == Reach::selection && read.to_expand.value > 0; });
  launches_.recurrent += work.update ? count : 0;
  launches_.kernels +=
      count * (work.small_kernels + real(std::ssize(work.projections) + std::ssize(work.expert_matrices)) +
               (routes ? small_expert_kernels : 0));
  all_reduces_ += count * real(work.all_reduces);
  if (routes && count > expert_layers_)
    expert_activations_ = format_of(Part::experts, layer.stored).activations;
  expert_layers_ += routes ? count : 0;
  resharding_layers_ += work.resharded_per_token > 0 ? count : 0;
  resharded_per_token_ = std::max(resharded_per_token_, work.resharded_per_token);
  for (const CacheRead& read : work.reads) {
    auto like = std::ranges::find(attention_, read, &AttentionWork::read);
    const bool narrow = read.narrow && arithmetic_.narrow.contains(element_of(*read.narrow));
    if (like == attention_.end()) {
      like = attention_.insert(
          like,
          {read, narrow ? *read.narrow : arithmetic_.wide, format_of(Part::kv_up, layer.stored).activations,
           !read.narrow && shard_.kv == Precision::fp8 && arithmetic_.narrow.contains(Precision::fp8)});
    }
    like->layers += count;
  }
  if (!work.update) return;
  auto like = std::ranges::find(recurrences_, *work.update, &RecurrentWork::update);
  if (like == recurrences_.end()) like = recurrences_.insert(like, {*work.update, arithmetic_.wide});
  like->layers += count;
}

WeightFormat Lowering::format_of(Part part, const PartFormats& stored) const {
  WeightFormat format = shard_.format_of(part, stored);
  const bool as_stored = element_bytes(format.activations) < 2
                             ? arithmetic_.narrow.contains(element_of(format.activations))
                             : format.activations == shard_.weights.precision || format.bits > 16;
  // A device that cannot multiply MXFP4 widens it all the way.
  const bool widened = format.precision == Precision::mxfp4 && !arithmetic_.narrow.contains(Precision::fp4);
  if (!as_stored || widened) format.activations = arithmetic_.wide;
  return format;
}

OpList Lowering::layers(std::int64_t tokens) const {
  const double rows = real(tokens);
  OpList list{{1, {launches_}}};
  for (const auto& [count, work, stored] : groups_) {
    std::vector<LlmOp>& ops = list.emplace_back(OpGroup{count}).ops;
    ops.emplace_back(op::Elementwise{work.small_kernels,
                                     Bytes{rows * work.moved_per_token * element_bytes(shard_.wide())}});
    for (const Projection& each : work.projections)
      ops.emplace_back(
          op::Gemm{rows, each.matrix, format_of(each.part, stored), each.copies, each.overlapped});
  }
  return list;
}

OpList Lowering::experts(std::int64_t tokens_of_all_data_ranks) const {
  const ExpertLoad load = busiest_expert_load(shard_, tokens_of_all_data_ranks);
  OpList list;
  for (const auto& [count, work, stored] : groups_) {
    if (work.expert_matrices.empty()) continue;
    list.push_back({count,
                    {op::Experts{real(tokens_of_all_data_ranks), real(shard_.local_experts()), load,
                                 work.expert_matrices.front().matrix, work.expert_matrices.back().matrix,
                                 format_of(Part::experts, stored)}}});
  }
  return list;
}

OpList Lowering::output(std::int64_t sequences) const {
  const WeightFormat format = format_of(Part::head, shard_.shape.stored_parts);
  return {{1, {op::Gemm{real(sequences), vocabulary_matrix(shard_), format}}}};
}

op::PrefillAttention Lowering::prefill_attention(const AttentionWork& work, const Chunk& chunk) const {
  const LlmShape& shape = shard_.shape;
  const double before = real(chunk.cached);
  const double own = real(chunk.tokens);
  const double after = before + own;
  if (work.read.reach == Reach::whole_context) return {&work, own * (before + (own + 1) / 2), before, own};
  if (work.read.reach == Reach::selection) {
    const double chosen = real(shape.sparse_tokens);
    const double pairs = pairs_within(after, chosen) - pairs_within(before, chosen);
    return {&work, pairs, std::min(before, own * chosen), own, after > chosen};
  }
  const double window = real(shape.window);
  if (shape.chunked) {
    return {&work, pairs_in_chunks(after, window) - pairs_in_chunks(before, window),
            std::fmod(before, window), own};
  }
  return {&work, pairs_within(after, window) - pairs_within(before, window), std::min(before, window - 1),
          own};
}

}  // namespace racksim
