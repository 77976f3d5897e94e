// Metastable overload. Lost prefix-cache hits, preemptions and retries make a backlog feed itself, so a load
// that settles under even arrivals can collapse after a chance surge, and stay so for long.
#pragma once

#include <vector>

#include "sim/run/settling/pilot.hpp"

namespace racksim {

/// For each workload, whether it collapses. `even` is the scenario in which a pilot has settled, and `random`
/// the same with its own arrivals.
std::vector<bool> find_collapses(const Scenario& even, const Scenario& random, const PilotFinding& settled);

}  // namespace racksim
