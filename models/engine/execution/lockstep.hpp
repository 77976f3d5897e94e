// The lanes of an LLM replica that step together on one clock. Data ranks must if the model has experts,
// because they meet in them. A step takes as long as its slowest lane.
//
// An engine looks for new requests every `receive_interval` steps. Under asynchronous scheduling it has
// planned the next step by then, so they join the one after it. An idle engine sees them at once.
#pragma once

#include <span>
#include <vector>

#include "models/engine/batching/continuous.hpp"
#include "models/engine/execution/costs_by_batch.hpp"
#include "models/engine/execution/llm_step.hpp"
#include "models/engine/replica.hpp"

namespace racksim {

/// A replica's devices, by the groups that step together: all as one, or without experts each data rank's.
std::vector<std::vector<NodeId>> lockstep_groups(const LlmShard& shard, std::span<const NodeId> devices);

class Lockstep final : private StepListener {
 public:
  /// The site has the group's devices alone. `lanes` are by data rank, and must stay where they are.
  Lockstep(const ReplicaSpec& spec, const Site& site, const Channels& channels, LlmStepModel& model,
           std::span<ContinuousBatcher> lanes, ReplicaOwner& owner);

  /// To one of its lanes.
  void add(ContinuousBatcher& lane, Request& request);
  /// Has the next step chosen afresh.
  void interrupt();
  void set_evacuating(bool evacuating);

  [[nodiscard]] StepClock& clock() { return clock_; }
  [[nodiscard]] const StepClock& clock() const { return clock_; }
  [[nodiscard]] std::int64_t steps() const { return steps_; }
  /// The sum of the steps' batch sizes.
  [[nodiscard]] std::int64_t batched() const { return batched_; }
  /// The mean of its lanes'.
  [[nodiscard]] double kv_share() const;
  void audit() const;

 private:
  /// Of the request that was added last, which is most likely the next to start.
  struct Newest {
    Chunk prompt;
    std::int64_t decoded_tokens = 0;
  };

  void prefetch(int stage) const override;
  void on_dispatch() override;
  void on_steps(const StepRun& step_run) override;
  void take_in(bool polls, bool releases_at_once);
  /// These three return how many steps may run back to back; 0 if no lane has any.
  std::int64_t take_in_and_plan();
  std::int64_t plan();
  std::int64_t plan_together();
  /// Whether no prompt follows the lane's chunks into a pipeline.
  [[nodiscard]] bool drains(const ContinuousBatcher& batcher) const;
  void start_alone(std::int64_t steps);
  void start_together();
  void start(const ContinuousBatcher& pacer, const StepCost& cost, std::int64_t steps);
  void advance_alone(const StepRun& step_run);
  void advance_together(const StepRun& step_run);
  void charge_chunks(ContinuousBatcher& batcher, const StepRun& step_run) const;
  /// Of a lane's step without any chunks but `own`.
  [[nodiscard]] const StepCost& own_cost(std::int64_t decodes, std::span<const Chunk> own) const;

  EventQueue* events_;
  ReplicaOwner* owner_;
  std::size_t replica_;
  std::span<ContinuousBatcher> lanes_;
  LlmStepModel* model_;
  StepClock clock_;
  ContinuousBatcher* alone_ = nullptr;        ///< The lane of the current step, if only one takes part.
  bool prefills_ = false;                     ///< Whether any lane does in that step.
  std::vector<ContinuousBatcher*> stepping_;  ///< These three are of a step of several lanes.
  std::int64_t decode_tokens_ = 0;
  std::int64_t largest_batch_ = 0;
  std::unique_ptr<CostsByBatch> by_batch_;  ///< Null with one lane.
  PrefillHold hold_;
  std::int64_t receive_interval_;
  Duration first_use_stall_;  ///< Until the first step with a prompt has taken it.
  bool plans_ahead_;
  bool has_pipeline_;
  bool has_staged_ = false;
  bool has_polled_ = false;
  std::int64_t steps_ = 0;
  std::int64_t polled_join_at_ =
      0;  ///< The step from which requests that were polled within a run may start.
  std::int64_t batched_ = 0;
  bool evacuating_ = false;
  const DecodeBatch* first_batch_;  ///< These two are only for prefetching.
  Newest newest_;
};

}  // namespace racksim
