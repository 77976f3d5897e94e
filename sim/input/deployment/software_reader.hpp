// What an LLM's engine is on the devices that it was given: its release's defaults, its runtime at the age
// that `software` says, and the limits that follow from them.
#pragma once

#include "sim/input/deployment/deployment_reader.hpp"

namespace racksim {

/// For a draft that has its devices.
void read_software(DeploymentDraft& draft, const Topology& topology, Context& context);

/// A catalog engine with the latest software, on a usual host.
EngineSpec engine_on_device(Node engine, const DeviceSpec& device, const Catalog& catalog);

}  // namespace racksim
