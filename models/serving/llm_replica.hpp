// An LLM replica: data x pipeline lanes, each with its own queue, batch and KV cache, that step together.
// Data ranks must, because they meet in the experts; a pipeline's micro-batches do, because none can overtake
// another. So a step takes as long as its slowest lane takes through all the stages.
#pragma once

#include <functional>
#include <vector>

#include "models/serving/batching/continuous.hpp"
#include "models/serving/llm_step.hpp"
#include "models/serving/replica.hpp"

namespace racksim {

/// What the replicas of one deployment share.
struct LlmSupplies {
  LlmStepModel* model = nullptr;
  Mover* mover = nullptr;
  RequestObserver* observer = nullptr;
  std::function<std::unique_ptr<DecodeBatch>()> make_batch;
  std::function<OffloadStore&(NodeId)> store_at;
};

class LlmReplica final : public Replica, private StepListener {
 public:
  LlmReplica(const DeploymentSpec& spec, const Site& site, const Channels& channels,
             const LlmSupplies& supplies, ReplicaOwner& owner);

  void expect_request() const override { clock_.fetch_footprint(); }
  void enqueue(Request& request) override;
  void cancel(Request& request) override;
  void wipe() override;
  void evict(Request& request) override;
  void set_evacuating(bool evacuating) override;
  [[nodiscard]] bool lends_cache() const override;
  [[nodiscard]] std::int64_t overtaken_by(const Request& request) const override;
  [[nodiscard]] std::int64_t running() const override;
  [[nodiscard]] std::int64_t vacancy(std::int64_t outstanding) const override;
  [[nodiscard]] Duration busy_time() const override { return clock_.busy_time(); }
  [[nodiscard]] double kv_share() const override;
  ReplicaUsage read_usage() override;
  void audit() const override;

 private:
  /// A lane that takes part in the current step.
  struct Stepping {
    ContinuousBatcher* lane;
    std::size_t micro_batch;
  };

  void on_dispatch() override;
  void on_steps(const Stride& stride) override;
  void interrupt();
  std::size_t choose_lane(const Request& request);
  void start(std::int64_t steps);
  void note_footprint(std::int64_t steps);
  /// A single step's causes as felt by one for whom only `own` of the chunks is its own work.
  [[nodiscard]] Causes felt(const Stepping& stepping, const Stride& step, std::span<const Chunk> own) const;

  EventQueue* events_;
  ReplicaOwner* owner_;
  std::vector<ContinuousBatcher> lanes_;  ///< By data rank, then micro-batch.
  LlmStepModel* model_;
  StepClock clock_;
  std::vector<Stepping> stepping_;
  std::vector<std::int64_t> tokens_;         ///< Of all the data ranks, by micro-batch.
  std::vector<std::int64_t> decode_tokens_;  ///< Those of them that are not of prompts.
  ReplicaUsage usage_;
  bool evacuating_ = false;
  bool one_of_many_;  ///< So many that its memory leaves the cache between its events.
};

}  // namespace racksim
