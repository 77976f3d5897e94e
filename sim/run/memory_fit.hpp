#pragma once

#include "models/fabric/fabric.hpp"
#include "sim/input/scenario.hpp"

namespace racksim {

/// Throws a LayoutError unless every host and pool can hold what the deployments place in it. A deployment's
/// replicas share one copy of each shard in a node.
void check_memory_fit(const Scenario& scenario, Fabric& fabric);

}  // namespace racksim
