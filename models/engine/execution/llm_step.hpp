// The cost of one LLM step in one lane: its kernels, communication and host time, as the executor composes
// them. Communication is the all-reduces of tensor parallelism, the exchange of tokens with the
// experts of other data ranks, and the activations between pipeline stages.
//
// With a pipeline, a step is one round: its tokens are divided among up to one micro-batch for each stage,
// and it lasts as long as one of them takes through all the stages, or as the slowest stage takes for them
// all.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "models/device/kernels/llm_kernels.hpp"
#include "models/engine/execution/executor.hpp"
#include "models/engine/execution/placed_data.hpp"
#include "models/fabric/collectives/expert_exchange.hpp"
#include "models/neural/llm_memory.hpp"

namespace racksim {

/// A deployment's kernels: the model's, and those of the layer that drafts its tokens.
struct StepKernels {
  explicit StepKernels(const ReplicaSpec& spec);

  LlmKernels model;
  std::optional<LlmKernels> drafter;
};

/// What the other data ranks have in the same step.
struct OtherRanks {
  std::int64_t tokens = 0;  ///< Which meet this rank's in the experts.
  bool prefill = false;
  std::int64_t largest_batch = 0;  ///< Of decoding sequences. Under CUDA graphs every rank is padded to it.
  std::int64_t ending_prompts = 0;
};

/// A chunk of one token, as after a hand-off, has the shape of decoding.
inline bool prefills(std::span<const Chunk> chunks) {
  return std::ranges::any_of(chunks, [](const Chunk& chunk) { return chunk.tokens > 1; });
}

inline std::int64_t ending_prompts(std::span<const Chunk> chunks) {
  return std::ranges::count_if(chunks, &Chunk::ends_prompt);
}

class LlmStepModel {
 public:
  /// Adds its channels. `spec` and `kernels` must outlive the model. Devices are in order of stage, data rank
  /// and tensor rank.
  LlmStepModel(const ReplicaSpec& spec, StepKernels& kernels, const Site& site, Channels& channels);

  /// The tokens that a step of these puts through the layers.
  [[nodiscard]] std::int64_t tokens_of(std::int64_t decoding, std::span<const Chunk> chunks) const {
    std::int64_t tokens = decoding * spec_->speculation.queries();
    for (const Chunk& chunk : chunks) tokens += chunk.tokens;
    return tokens;
  }

  /// `per_token` is for the context of the decoding sequences. A pipeline `drains` if no prompt follows
  /// these. The result lasts until the next call.
  [[nodiscard]] const StepCost& cost(std::int64_t decoding, std::span<const Chunk> chunks,
                                     const OtherRanks& others = {}, bool drains = true) {
    if (chunks.size() > 1 || prefills(chunks)) return latest_ = work_out(decoding, chunks, others, drains);
    if (!chunks.empty() || others.tokens > 0) return recall(decoding, chunks, others);
    const auto sequences = static_cast<std::size_t>(decoding);
    if (sequences < decoding_costs_.size()) {
      if (const std::optional<StepCost>& known = decoding_costs_[sequences]) return *known;
    }
    return learn_decoding(sequences);
  }

  void remember_nothing() { remembers_ = false; }

  /// Whether every step costs the same in the other, which is of the same deployment.
  [[nodiscard]] bool costs_as(const LlmStepModel& other) const;

 private:
  /// What every group of so many consecutive devices runs; the slowest group sets its time.
  template <class Plan>
  struct Grouped {
    Plan slowest;
    std::size_t channel = 0;
  };

  /// One micro-batch of the step that is being worked out.
  struct Batch {
    std::int64_t decoding = 0;
    std::int64_t tokens = 0;
    std::int64_t padded_tokens = 0;
    std::int64_t other_tokens = 0;
    double chunk_share = 1;    ///< Its part of the step's chunks.
    bool has_prefill = false;  ///< On any data rank.
    bool in_halves = false;    ///< Under two-batch overlap.
  };

  /// A step without prefill that was worked out lately.
  struct Recent {
    using Key = std::array<std::int64_t, 4>;

    Key key{-1};
    StepCost cost;
  };

  void plan_tensor(const Site& site, Channels& channels);
  void plan_exchange(const Site& site, Channels& channels, const ExchangeLibrary& library);
  void plan_pipeline(const Site& site, Channels& channels);
  const StepCost& learn_decoding(std::size_t sequences);
  /// Data ranks mostly have a few batch sizes among them, and keep them from one step to the next.
  [[nodiscard]] const StepCost& recall(std::int64_t decoding, std::span<const Chunk> chunks,
                                       const OtherRanks& others) {
    const std::int64_t chunk =
        chunks.empty() ? -1 : 2 * chunks.front().cached + (chunks.front().ends_prompt ? 1 : 0);
    const std::int64_t others_kind = (hands_off_ ? 2 * others.ending_prompts : 0) + (others.prefill ? 1 : 0);
    const Recent::Key key{decoding, others.tokens, (others.largest_batch << 32) + others_kind, chunk};
    const Recent& recent = recent_[place_of(key)];
    const bool is_known = ((recent.key[0] ^ key[0]) | (recent.key[1] ^ key[1]) | (recent.key[2] ^ key[2]) |
                           (recent.key[3] ^ key[3])) == 0;
    return is_known ? recent.cost : learn(key, work_out(decoding, chunks, others, true));
  }
  [[nodiscard]] std::size_t place_of(const Recent::Key& key) const {
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
    return (static_cast<std::uint64_t>(key[0] + 65 * key[1] + key[2] + 4097 * key[3]) * golden >> 44U) &
           last_place_;
  }
  const StepCost& learn(const Recent::Key& key, const StepCost& cost);
  [[nodiscard]] StepCost work_out(std::int64_t decoding, std::span<const Chunk> chunks, OtherRanks others,
                                  bool drains);
  static KernelTime layers_of(LlmKernels& kernels, const Batch& batch);
  [[nodiscard]] Bytes weights_read(const Batch& batch) const;
  [[nodiscard]] double lost_to_exchanges(double kernels_s) const;
  [[nodiscard]] double pipeline_pace(double busy_stages, double layers_s, double head_s) const;
  void add(const CollectiveTime& each, double calls, std::size_t channel, bool overlaps = false);
  void add_collectives(const Lowering& pass, double passes, const Batch& batch);
  void add_exchanges(const Lowering& pass, double passes, const Batch& batch);
  void add_resharding(const Chunk& chunk, double share);
  void add_stage_hops(std::int64_t tokens);
  [[nodiscard]] KernelTime add_drafting(const Batch& batch, std::span<const Chunk> chunks);

  const LlmSpec* spec_;
  bool hands_off_;
  LlmKernels* kernels_;
  LlmKernels* drafter_;       ///< Null unless a layer drafts.
  std::vector<TimedOp> ops_;  ///< Of the step that is being worked out.
  std::optional<Grouped<Collective>> all_reduce_;
  Collective resharding_;  ///< Of sparse attention's queries, on the all-reduce's channel.
  std::vector<Grouped<ExpertExchange>>
      exchanges_;  ///< For prefill, and for decoding if that makes other copies.
  std::size_t pipeline_channel_ = 0;
  PatternCost stage_hop_;
  std::optional<PlacedData> weights_;
  Bytes token_;  ///< One token's activations.
  WeightsHeld placed_weights_;
  const PowerSpec* power_;
  PerToken<KernelTicks> per_token_;
  KernelTime per_sequence_;
  std::vector<std::optional<StepCost>> decoding_costs_;  ///< Of steps that only decode, by their sequences.
  std::vector<Recent> recent_{1};                        ///< It doubles with its misses.
  std::size_t last_place_ = 0;
  std::size_t misses_ = 0;
  StepCost latest_;
  bool remembers_ = true;
};

/// The models of one deployment. Replicas that are wired alike share one, and so what it has worked out.
class LlmStepModels {
 public:
  /// `spec` must outlive this. Without `shortcuts`, every step of every replica is worked out afresh.
  LlmStepModels(const ReplicaSpec& spec, bool shortcuts)
      : spec_{&spec}, shortcuts_{shortcuts}, kernels_{spec} {}

  /// Adds the site's channels.
  LlmStepModel& for_site(const Site& site, Channels& channels);

 private:
  const ReplicaSpec* spec_;
  bool shortcuts_;
  StepKernels kernels_;
  std::deque<LlmStepModel> models_;
};

}  // namespace racksim
