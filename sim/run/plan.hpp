// What `check` shows without running anything: memory fit, placement and a rough capacity.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/input/scenario.hpp"

namespace racksim {

struct MemoryFit {
  Bytes device;
  Bytes weights;  ///< On each device.
  Bytes kv_cache;
  std::int64_t kv_tokens = 0;  ///< For each data rank.
  std::int64_t longest_request = 0;
};

struct DeploymentPlan {
  std::string name;
  std::string model;
  std::string device;
  std::vector<std::string> replicas;  ///< The devices of each.
  std::optional<MemoryFit> memory;
  /// Requests a second with full batches of its workloads' mean lengths, on free links and with no SLO.
  std::optional<double> capacity_per_s;
  std::optional<double> offered_per_s;
};

struct Plan {
  std::vector<DeploymentPlan> deployments;
  std::vector<std::string> warnings;
};

Plan make_plan(const Scenario& scenario);

}  // namespace racksim
