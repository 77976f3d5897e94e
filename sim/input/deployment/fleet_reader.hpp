// The keys that say which replica a request gets, and when.
#pragma once

#include "sim/input/deployment/deployment_reader.hpp"

namespace racksim {

/// Reads `routing`, `queue`, `autoscale` and `reserved`.
void read_fleet(MapReader& deployment, const AdmissionSetting& tenants, DeploymentDraft& draft);

const Family& routing_family();
const Section& queue_section();
const Section& autoscale_section();
const Section& recovery_section();

}  // namespace racksim
