#pragma once

#include <optional>
#include <vector>

#include "models/serving/deployment_spec.hpp"
#include "sim/input/deployment/admission_reader.hpp"
#include "sim/input/values/context.hpp"
#include "sim/input/values/node_names.hpp"

namespace racksim {

/// A deployment as written, before it is given devices and a KV cache.
struct DeploymentDraft {
  DeploymentSpec spec;
  std::size_t replicas = 1;
  std::size_t devices_each = 1;
  std::optional<std::vector<NodeId>> devices;
  bool spread = false;
  bool on_faults = false;
  std::optional<std::int64_t> kv_tokens;
  Field field;  ///< For the defaults that depend on its devices.
};

/// One draft, or with `pools` those of the prefill pool and the decode pool.
std::vector<DeploymentDraft> read_deployment(const Field& field, const Topology& topology,
                                             const NodeNames& names, AdmissionSetting tenants,
                                             Context& context);

/// Refuses a policy that is not for this kind of model.
MapReader batching_reader(MapReader& deployment, bool is_llm);

const Section& deployment_section();
const Section& server_model_section();
const Section& pools_section();
const Section& parallel_section();

const Family& batching_family();

}  // namespace racksim
