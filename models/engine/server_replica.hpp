// A server that takes one pass for each batch, in a time that is predicted or that the scenario gives.
#pragma once

#include <utility>
#include <vector>

#include "models/engine/batching/waiting_queue.hpp"
#include "models/engine/batching/window.hpp"
#include "models/engine/execution/pass_step.hpp"
#include "models/engine/execution/placed_data.hpp"
#include "models/engine/replica.hpp"
#include "models/engine/replica_spec.hpp"

namespace racksim {

/// A batch's predicted or given time, and the lookups in tables that stand beside the model.
class ServerStepModel {
 public:
  /// `spec` must outlive the model.
  ServerStepModel(const ReplicaSpec& spec, const Site& site);

  /// `service_s` is the time drawn for the batch's oldest request, if times are drawn.
  [[nodiscard]] StepCost cost(const PassBatch& batch, double service_s);
  /// Null if times are given.
  [[nodiscard]] PassStepModel* pass() { return pass_ ? &*pass_ : nullptr; }
  [[nodiscard]] const Channels& channels() const { return channels_; }

 private:
  const ServerSpec* spec_;
  Channels channels_;
  std::optional<PassStepModel> pass_;
  std::optional<PlacedData> embeddings_;
  Bytes looked_up_;  ///< By each device for each request.
  std::vector<TimedOp> ops_;
};

class ServerReplica final : public Replica, private StepListener {
 public:
  ServerReplica(const ReplicaSpec& spec, const Site& site, ReplicaOwner& owner);

  void enqueue(Request& request) override;
  void cancel(Request& request) override;
  void wipe() override;
  void evict(Request& request) override;
  void set_evacuating(bool evacuating) override;
  [[nodiscard]] std::int64_t overtaken_by(const Request& request) const override {
    return waiting_.overtaken_by(request);
  }
  [[nodiscard]] Duration busy_time() const override { return clock_.busy_time(); }
  [[nodiscard]] std::int64_t running() const override { return std::ssize(batch_); }
  [[nodiscard]] std::int64_t vacancy(std::int64_t outstanding) const override;
  ReplicaUsage read_usage() override;
  void audit() const override;

 private:
  void on_dispatch() override;
  void on_steps(const StepRun& step_run) override;
  [[nodiscard]] bool full() const { return std::cmp_greater_equal(waiting_.size(), spec_->max_batch); }
  [[nodiscard]] Instant window_end() const { return waiting_.oldest() + window_.length(); }
  void take_batch();

  const ServerSpec* spec_;
  EventQueue* events_;
  ReplicaOwner* owner_;
  WaitingQueue waiting_;
  BatchWindow window_;
  ServerStepModel model_;
  StepClock clock_;
  std::vector<Request*> batch_;
  ReplicaUsage usage_;
};

}  // namespace racksim
