// Notices when faults that will never be repaired leave work that can never end. An empty event queue cannot
// tell, since traffic, autoscalers and random faults keep their timers running. So once a second, under such
// a fault, it looks for an arrival, a timeout, a transfer or a repair to come, or a replica that has worked.
// With none of those for longer than anything in the scenario waits of its own accord, the work has stalled.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/run/rack.hpp"

namespace racksim {

class StallWatch {
 public:
  /// The arguments must outlive the watch. `expects_more` tells whether the work has an event of its own to
  /// come.
  StallWatch(const Scenario& scenario, Rack& rack, std::function<bool()> expects_more);

  [[nodiscard]] bool stalled() const { return stalled_; }
  /// A request has arrived, or an attempt has ended.
  void note_progress() { progressed_ = true; }
  /// From now on the work is the background traffic.
  void watch_traffic();

  /// Names the cut and its faults.
  [[nodiscard]] std::string reason() const;

 private:
  void check();
  bool any_replica_worked(const Holdups& holdups);
  [[nodiscard]] double patience_s(const Holdups& holdups) const;

  const Scenario* scenario_;
  Rack* rack_;
  std::function<bool()> expects_more_;
  Timer timer_{[this] { check(); }};
  std::vector<double> busy_s_;  ///< Of each replica, at the last check.
  Instant quiet_from_;
  bool progressed_ = true;
  bool on_traffic_ = false;
  bool stalled_ = false;
};

}  // namespace racksim
