#include "sim/run/settling/lasting_load.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/mapped.hpp"

namespace racksim {
namespace {

bool is_silent(const ArrivalSpec& arrivals) {
  const auto* schedule = std::get_if<ScheduledArrivals>(&arrivals);
  return schedule != nullptr && schedule->steps.size() == 1 && schedule->steps.front().rate == 0;
}

/// Of a schedule that changes: its mean if it repeats, or its last step's if that has been reached and sends
/// anything.
std::optional<double> lasting_rate(const ArrivalSpec& arrivals, Instant at) {
  const auto* schedule = std::get_if<ScheduledArrivals>(&arrivals);
  if (schedule == nullptr || runs_out(arrivals)) return std::nullopt;
  const std::vector<ScheduledArrivals::Step>& steps = schedule->steps;
  if (schedule->period > 0) return mean_rate_of(*schedule);
  return steps.back().at <= at.seconds() ? std::optional{steps.back().rate} : std::nullopt;
}

/// Of a fault or traffic: whether it has begun, and would be standing had it begun at time zero.
template <class Spec>
bool lasts(Spec spec, Instant at) {
  return std::exchange(spec.start, Instant{}) <= at && spec.is_standing();
}

template <class Spec>
void keep_lasting(std::vector<Spec>& specs, Instant at) {
  std::erase_if(specs, [&](const Spec& spec) { return !lasts(spec, at); });
  for (Spec& spec : specs) spec.start = {};
}

}  // namespace

double mean_rate_of(const ScheduledArrivals& cycle) {
  return summed(cycle.steps, &ScheduledArrivals::Step::rate) / real(cycle.steps.size());
}

WorkloadSpec silent(WorkloadSpec workload) {
  workload.source.arrivals = ScheduledArrivals{{{0, 0}}};
  workload.source.requests.reset();
  workload.source.conversation.reset();
  workload.source.prefix.reset();
  workload.slo = {};
  return workload;
}

bool is_stationary(const Scenario& scenario) {
  const auto is_even = [](const WorkloadSpec& each) {
    return is_steady(each.source.arrivals) || is_silent(each.source.arrivals);
  };
  return std::ranges::all_of(scenario.workloads, is_even) &&
         std::ranges::all_of(scenario.faults, &FaultSpec::is_standing) &&
         std::ranges::all_of(scenario.traffic, &TrafficSpec::is_standing) && scenario.heat != HeatMode::cold;
}

std::optional<Scenario> lasting_load(Scenario scenario, Instant at) {
  bool any = false;
  for (WorkloadSpec& workload : scenario.workloads) {
    ArrivalSpec& arrivals = workload.source.arrivals;
    if (const std::optional<double> rate = lasting_rate(arrivals, at)) arrivals = RenewalArrivals{*rate};
    const auto* replay = std::get_if<TraceArrivals>(&arrivals);
    if (is_steady(arrivals) || (replay != nullptr && replay->period_s > 0)) {
      any = true;
    } else {
      workload = silent(std::move(workload));
    }
  }
  if (!any) return std::nullopt;
  keep_lasting(scenario.faults, at);
  keep_lasting(scenario.traffic, at);
  if (scenario.heat == HeatMode::cold) scenario.heat = HeatMode::settled;
  return scenario;
}

bool changes_for_good(const Scenario& scenario, Instant by) {
  const auto comes_on = [&](const auto& spec) { return !spec.is_standing() && lasts(spec, by); };
  return std::ranges::any_of(scenario.faults, comes_on) || std::ranges::any_of(scenario.traffic, comes_on) ||
         std::ranges::any_of(scenario.workloads, [&](const WorkloadSpec& workload) {
           const ArrivalSpec& arrivals = workload.source.arrivals;
           return lasting_rate(arrivals, by) && std::get<ScheduledArrivals>(arrivals).steps.back().at > 0;
         });
}

}  // namespace racksim
