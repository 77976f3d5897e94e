#pragma once

#include <optional>
#include <vector>

#include "models/serving/deployment_spec.hpp"
#include "sim/input/context.hpp"
#include "sim/input/node_names.hpp"

namespace racksim {

/// A deployment as written, before it is given devices and a KV cache.
struct DeploymentDraft {
  DeploymentSpec spec;
  std::size_t replicas = 1;
  std::size_t devices_each = 1;
  std::optional<std::vector<NodeId>> devices;
  bool spread = false;
  std::optional<std::int64_t> kv_tokens;
};

DeploymentDraft read_deployment(const Field& field, const Topology& topology, const NodeNames& names,
                                Context& context);

const Section& deployment_section();
const Section& server_model_section();
const Section& precision_section();
const Section& parallel_section();
const Section& kv_cache_section();
const Family& batching_family();

}  // namespace racksim
