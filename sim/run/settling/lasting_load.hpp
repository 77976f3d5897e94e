// What a scenario that changes with time has come to: the load, faults and traffic that will stay for ever.
// A short run can end long before that state shows what it does.
#pragma once

#include <optional>

#include "sim/input/scenario.hpp"

namespace racksim {

/// Of a schedule that repeats.
double mean_rate_of(const ScheduledArrivals& cycle);

/// Policies and reserved replicas know workloads by number, so one that is left out keeps its place.
WorkloadSpec silent(WorkloadSpec workload);

/// Whether load, faults and traffic are the same at all times, so that a longer run asks the same question.
bool is_stationary(const Scenario& scenario);

/// A scenario of what is on at `at` and never ends; absent if no workload is. It is stationary, but for any
/// trace that has been given a period.
std::optional<Scenario> lasting_load(Scenario scenario, Instant at);

/// Whether any of that came on after time zero.
bool changes_for_good(const Scenario& scenario, Instant by);

}  // namespace racksim
