#pragma once

#include <vector>

#include "sim/input/deployment/deployment_reader.hpp"
#include "sim/input/scenario.hpp"

namespace racksim {

/// `stop` is the end of `run.duration`.
WorkloadSpec read_workload(const Field& field, const std::vector<DeploymentDraft>& deployments, Instant stop,
                           Context& context);

/// What a deployment needs to know of the workloads, which are read after it. Others' have no name.
AdmissionSetting survey_workloads(const Field& workloads, const std::string& deployment);

const Section& workload_section();
const Section& slo_section();

}  // namespace racksim
