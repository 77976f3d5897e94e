// Reads how long replicas have spent in steps, by cause, at times that are chosen before the run. Its memory
// grows with the readings, not with the steps.
#pragma once

#include <functional>
#include <map>
#include <queue>
#include <unordered_map>

#include "models/engine/execution/step_clock.hpp"
#include "sim/stats/sample.hpp"

namespace racksim::explain {

/// A replica is known by its first device. Times are seconds on the models' own clock.
class StepMeter final : public StepLog {
 public:
  /// Before the run.
  void shape(NodeId replica, double at_s);
  void add(std::span<const NodeId> devices, const StepRun& step_run) override;

  /// After the run, for times that were asked. A step that is partly inside counts in proportion.
  [[nodiscard]] CauseSeconds between(NodeId replica, double from_s, double to_s) const;
  /// The end of the replica's last step before that time; negative if it had none.
  [[nodiscard]] double last_step_end_s(NodeId replica, double at_s) const {
    return reading(replica, at_s).last_end_s;
  }

 private:
  struct Reading {
    CauseSeconds spent{};
    double last_end_s = -1;
  };

  struct Track {
    std::priority_queue<double, std::vector<double>, std::greater<>> due;
    std::map<double, Reading> readings;
    Causes spent;
    double last_end_s = -1;
  };

  [[nodiscard]] Reading reading(NodeId replica, double at_s) const;

  std::unordered_map<NodeId, Track> tracks_;
};

}  // namespace racksim::explain
