// The rough capacity of an LLM's pool: what its replicas finish with queues that never empty. One group of
// lanes that step together is run for all that are wired alike.
#pragma once

#include <optional>
#include <vector>

#include "sim/run/rough_capacity/request_mix.hpp"

namespace racksim {

class Fabric;

/// Requests a second, of those in the sample whose prompts fit; nothing if none does. `fabric` is only read.
std::optional<double> llm_capacity(const Topology& topology, Fabric& fabric, const DeploymentSpec& spec,
                                   std::vector<Lengths> sample);

}  // namespace racksim
