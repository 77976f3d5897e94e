#include "sim/study/explain/step_meter.hpp"

#include <algorithm>

namespace racksim::explain {

void StepMeter::shape(NodeId replica, double at_s) { tracks_[replica].due.push(at_s); }

void StepMeter::add(std::span<const NodeId> devices, const StepRun& step_run) {
  const auto found = tracks_.find(devices.front());
  if (found == tracks_.end()) return;
  Track& track = found->second;
  const Causes time = step_run.time.causes();
  const double end_s = step_run.end.seconds();
  for (; !track.due.empty() && track.due.top() < end_s; track.due.pop()) {
    const double at_s = track.due.top();
    const double done = std::max(0.0, 1 - (end_s - at_s) / time.total().seconds());
    const CauseSeconds steps = time.seconds();
    Reading& taken = track.readings[at_s] = {track.spent.seconds(), track.last_end_s};
    for (std::size_t cause = 0; cause < cause_count; ++cause) taken.spent.at(cause) += done * steps.at(cause);
  }
  track.spent += time;
  track.last_end_s = end_s;
}

CauseSeconds StepMeter::between(NodeId replica, double from_s, double to_s) const {
  const CauseSeconds before = reading(replica, from_s).spent;
  CauseSeconds spent = reading(replica, to_s).spent;
  for (std::size_t cause = 0; cause < cause_count; ++cause)
    spent.at(cause) = std::max(0.0, spent.at(cause) - before.at(cause));
  return spent;
}

StepMeter::Reading StepMeter::reading(NodeId replica, double at_s) const {
  const Track& track = tracks_.at(replica);
  return at_s >= track.last_end_s ? Reading{track.spent.seconds(), track.last_end_s}
                                  : track.readings.at(at_s);
}

}  // namespace racksim::explain
