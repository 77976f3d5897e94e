// Gives each replica its devices. Deployments take them in the order written; those that name no `devices`
// are then moved, if that leaves fewer replicas straddling trays, nodes or racks. Replicas that
// `on_faults` puts on faulty devices are placed before all others, and stay there.
#pragma once

#include <span>
#include <vector>

#include "models/faults/fault_spec.hpp"
#include "models/traffic/traffic_spec.hpp"
#include "sim/input/deployment/deployment_reader.hpp"

namespace racksim::placement {

/// Sets each spec's `replicas` and `device`. Throws a LayoutError if there are too few devices.
void place(std::span<DeploymentDraft> drafts, const std::vector<TrafficSpec>& traffic,
           std::span<const FaultSpec> faults, const Topology& topology);

}  // namespace racksim::placement
