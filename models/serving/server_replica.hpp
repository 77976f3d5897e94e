// A server that takes one pass for each batch, in a time that the scenario gives.
#pragma once

#include <vector>

#include "models/serving/batching/window.hpp"
#include "models/serving/deployment_spec.hpp"
#include "models/serving/replica.hpp"

namespace racksim {

/// Interpolates linearly between the sizes given; a batch below the smallest takes as long as that one.
double batch_seconds(const std::map<std::int64_t, double>& batch_times, std::int64_t size);

class ServerReplica final : public Replica, private StepListener {
 public:
  ServerReplica(const ServerSpec& spec, const Site& site, ReplicaOwner& owner);

  void enqueue(Request& request) override;
  [[nodiscard]] std::int64_t running() const override { return std::ssize(batch_); }
  [[nodiscard]] std::int64_t vacancy(std::int64_t outstanding) const override;
  ReplicaUsage read_usage() override;
  void audit() const override;

 private:
  void on_dispatch() override;
  void on_steps(const Stride& stride) override;

  const ServerSpec* spec_;
  EventQueue* events_;
  ReplicaOwner* owner_;
  WindowBatcher batcher_;
  StepClock clock_;
  std::vector<Request*> batch_;
  ReplicaUsage usage_;
};

}  // namespace racksim
