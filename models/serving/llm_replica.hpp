// An LLM replica: its batcher chooses each step, its step model prices it, and its clock runs it.
#pragma once

#include "models/serving/batching/continuous.hpp"
#include "models/serving/llm_step.hpp"
#include "models/serving/replica.hpp"

namespace racksim {

class LlmReplica final : public Replica, private StepListener {
 public:
  LlmReplica(const DeploymentSpec& spec, LlmKernels& kernels, const Site& site,
             std::unique_ptr<DecodeBatch> decoding, ReplicaOwner& owner, RequestObserver& observer);

  void enqueue(Request& request) override;
  [[nodiscard]] std::int64_t running() const override { return batcher_.running(); }
  [[nodiscard]] std::int64_t vacancy(std::int64_t outstanding) const override;
  ReplicaUsage read_usage() override;
  void audit() const override;

 private:
  void on_dispatch() override;
  void on_steps(const Stride& stride) override;
  /// The step's causes as felt by one for whom only `own` of the chunks is its own work.
  [[nodiscard]] Causes felt(const Causes& step, std::span<const Chunk> own) const;

  EventQueue* events_;
  ReplicaOwner* owner_;
  ContinuousBatcher batcher_;
  LlmStepModel model_;
  StepClock clock_;
  ReplicaUsage usage_;
};

}  // namespace racksim
