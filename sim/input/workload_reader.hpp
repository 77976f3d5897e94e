#pragma once

#include <vector>

#include "sim/input/deployment_reader.hpp"
#include "sim/input/scenario.hpp"

namespace racksim {

/// `stop` is the end of `run.duration`.
WorkloadSpec read_workload(const Field& field, const std::vector<DeploymentDraft>& deployments, Instant stop,
                           Context& context);

/// What deployments need to know of the workloads, which are read after them.
AdmissionSetting survey_workloads(const Field& workloads);

const Section& workload_section();
const Section& slo_section();

}  // namespace racksim
