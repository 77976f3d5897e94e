// Gives each deployment its devices and sizes its KV cache. What does not fit is a LayoutError that says why.
#pragma once

#include <vector>

#include "models/faults/fault_spec.hpp"
#include "models/traffic/traffic_spec.hpp"
#include "sim/input/deployment/deployment_reader.hpp"
#include "sim/input/system/system_reader.hpp"

namespace racksim::placement {

std::vector<DeploymentSpec> lay_out(std::vector<DeploymentDraft> drafts,
                                    const std::vector<TrafficSpec>& traffic,
                                    const std::vector<FaultSpec>& faults, const System& system,
                                    Context& context);

}  // namespace racksim::placement
