// The changes that give the workload more of a resource. Its share of the tail's time decides whether it is
// tried, and its utilisation does not.
#pragma once

#include "sim/study/explain/explain.hpp"

namespace racksim::explain {

/// Doubling a resource with less than this share cannot move the p99 by much more than the least noise.
inline constexpr double real_share = 0.05;

/// `found` needs only what was observed. `links` are all that carried anything, the busiest first.
std::vector<Suspect> list_upgrades(const Scenario& scenario, const Explanation& found,
                                   const std::vector<LinkSign>& links);

}  // namespace racksim::explain
