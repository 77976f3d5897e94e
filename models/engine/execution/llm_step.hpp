// The cost of one LLM step in one lane: its kernels, communication and host time, as the executor composes
// them. Communication is the all-reduces of tensor parallelism, the exchange of tokens with the
// experts of other data ranks, and the activations between pipeline stages.
//
// With a pipeline, a step is one round: its tokens are divided among up to one micro-batch for each stage,
// and it lasts as long as one of them takes through all the stages, or as the slowest stage takes for them
// all.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "models/device/kernels/llm_kernels.hpp"
#include "models/engine/execution/executor.hpp"
#include "models/engine/execution/placed_data.hpp"
#include "models/engine/execution/prompt_sums.hpp"
#include "models/engine/execution/recent_costs.hpp"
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

class LlmStepModel {
 public:
  /// Adds its channels. `spec` and `kernels` must outlive the model. Devices are in order of stage, data rank
  /// and tensor rank.
  LlmStepModel(const ReplicaSpec& spec, StepKernels& kernels, const Site& site, Channels& channels);

  /// The tokens that so many decoding sequences put through the layers in a step.
  [[nodiscard]] std::int64_t tokens_of(std::int64_t decoding) const {
    return decoding * spec_->speculation.queries();
  }

  /// `per_token` is for the context of the decoding sequences. A pipeline `drains` if no prompt follows
  /// these. The result lasts until the next call.
  [[nodiscard]] const StepCost& cost(std::int64_t decoding, std::span<const Chunk> chunks,
                                     const OtherRanks& others = {}, bool drains = true) {
    return !chunks.empty() || others.tokens > 0 ? recall(decoding, chunks, others, drains)
                                                : decoding_cost(decoding);
  }
  /// Of a step with no chunk, and no other rank.
  [[nodiscard]] const StepCost& decoding_cost(std::int64_t decoding) {
    const auto sequences = static_cast<std::size_t>(decoding);
    const bool is_known = sequences < decoding_costs_.size() && decoding_costs_[sequences] != nullptr;
    return is_known ? *decoding_costs_[sequences] : learn_decoding(sequences);
  }

  /// A hint that `cost` will be asked for a step with this chunk, and about so many decoding sequences.
  void prefetch(std::int64_t decoding, const Chunk& chunk) const {
    constexpr std::int64_t may_finish = 2;
    recent_.prefetch(key_of(std::max<std::int64_t>(0, decoding - may_finish), chunk, {}, true), may_finish);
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
    bool whole_graph = false;
    std::int64_t prompt_batches = 1;  ///< The step's micro-batches that have prompts,
    std::int64_t decode_batches = 1;  ///< and those that decode.
  };

  void plan_tensor(const Site& site, Channels& channels);
  void plan_exchange(const Site& site, Channels& channels, const ExchangeLibrary& library);
  void plan_pipeline(const Site& site, Channels& channels);
  const StepCost& learn_decoding(std::size_t sequences);
  [[nodiscard]] RecentCosts::Key key_of(std::int64_t decoding, const Chunk& chunk, const OtherRanks& others,
                                        bool drains) const {
    const std::int64_t traits = 8 * (hands_off_ ? others.ending_prompts : 0) + (others.prefill ? 4 : 0) +
                                (chunk.ends_prompt ? 2 : 0) + (drains && spec_->shard.pipeline > 1 ? 1 : 0);
    return {static_cast<std::uint32_t>(decoding),
            static_cast<std::uint32_t>(chunk.tokens),
            static_cast<std::uint64_t>(chunk.cached),
            static_cast<std::uint64_t>(others.tokens),
            static_cast<std::uint32_t>(others.largest_batch),
            static_cast<std::uint32_t>(traits)};
  }
  [[nodiscard]] const StepCost& recall(std::int64_t decoding, std::span<const Chunk> chunks,
                                       const OtherRanks& others, bool drains);
  /// Into `latest_`.
  [[nodiscard]] const StepCost& work_out(std::int64_t decoding, std::span<const Chunk> chunks,
                                         const OtherRanks& others, bool drains);
  [[nodiscard]] Batch first_micro_batch(std::int64_t decoding, const PromptSums& prompts,
                                        const OtherRanks& others) const;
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
  std::vector<std::unique_ptr<StepCost>> decoding_costs_;  ///< By sequences.
  RecentCosts recent_;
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
