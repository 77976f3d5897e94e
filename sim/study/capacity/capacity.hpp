// The highest load that meets every SLO with no queue still growing. All open-loop rates are scaled by one
// factor, which each replication brackets by doubling and then bisects on its own requests. Longer runs on
// fresh seeds then confirm their mean, or lower it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/study/experiment.hpp"

namespace racksim::capacity {

struct Capacity {
  std::string lost;  ///< The node that is down throughout; empty if none is.
  /// As confirmed: 0 where no load is low enough, and absent if none is too high.
  std::optional<double> load_factor;
  std::optional<Interval> interval;
  std::string binding;  ///< Such as `users.ttft.p99` or `users.overloaded`; empty if nothing binds.
};

struct CapacityStudy {
  std::size_t replications = 1;
  double rate_per_s = 0;        ///< Of the open-loop workloads together, at a factor of 1.
  std::vector<Capacity> cases;  ///< The scenario as it is, then with each node lost.
  std::vector<std::string> warnings;
  std::vector<DeploymentSummary> deployments;  ///< Only their names and bases.
};

/// Also finds it without each node of `lose`. Refuses a scenario with no SLO, or with no rate to scale.
CapacityStudy find_capacity(const ScenarioFile& file, std::size_t replications,
                            const std::vector<std::string>& lose, const Experiment& experiment);

}  // namespace racksim::capacity
