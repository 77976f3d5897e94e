// Where things are in a resolved scenario, and the paths that `--set` knows them by.
#pragma once

#include <initializer_list>
#include <string>

#include "models/serving/deployment_spec.hpp"
#include "sim/input/yaml/node.hpp"

namespace racksim::explain {

/// A pool's spec is named `chat.decode`.
inline std::string path_of(const DeploymentSpec& spec) {
  std::string name = spec.name;
  if (spec.role != Role::whole) name.insert(name.rfind('.'), ".pools");
  return "deployments." + name;
}

/// The name of the deployment, without that of the pool.
inline std::string deployment_name(const DeploymentSpec& spec) {
  return spec.role == Role::whole ? spec.name : spec.name.substr(0, spec.name.rfind('.'));
}

/// The resolved keys of the deployment or the pool.
inline const Node& keys_of(const DeploymentSpec& spec, const Node& root) {
  const std::string name = deployment_name(spec);
  const Node* keys =
      spec.role == Role::whole
          ? find_at(root, {"deployments", name})
          : find_at(root, {"deployments", name, "pools", spec.role == Role::prefill ? "prefill" : "decode"});
  if (keys == nullptr) report_bug("a resolved scenario has its deployments");
  return *keys;
}

}  // namespace racksim::explain
