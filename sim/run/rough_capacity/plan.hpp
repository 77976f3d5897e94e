// What `check` shows without running the scenario: memory fit, placement and a rough capacity.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/core/causes.hpp"
#include "sim/input/scenario.hpp"

namespace racksim {

class Fabric;

struct MemoryFit {
  Bytes device;
  Bytes weights;  ///< On each device.
  Bytes kv_cache;
  std::int64_t kv_tokens = 0;  ///< For each data rank.
  std::int64_t longest_request = 0;
  Bytes reserved;         ///< By the engine, on each device.
  Bytes host_tables;      ///< In each host.
  double parameters = 0;  ///< These three are of the whole text model.
  Bytes kv_per_token;     ///< Beyond every window.
  Bytes state_per_sequence;
};

/// A one-pass model, and a full batch, padded as its workloads' lengths would pad it.
struct PassPlan {
  double parameters = 0;
  Bytes device;
  Bytes weights;      ///< On the device.
  Bytes activations;  ///< Of a full batch of the longest requests.
  std::int64_t batch = 1;
  std::optional<std::int64_t> tokens;
  double launches = 0;
  Flops flops;
  Bytes moved;
  Causes time;
};

struct DeploymentPlan {
  std::string name;
  std::string model;
  std::string device;
  std::vector<std::string> replicas;  ///< The devices of each.
  std::optional<MemoryFit> memory;
  /// Requests a second with a queue that never empties, on free links and with no SLO.
  std::optional<double> capacity_per_s;
  std::optional<double> offered_per_s;
  std::optional<PassPlan> pass;
  std::string exchange;  ///< These two are empty if no tokens are exchanged.
  std::string decode_exchange;
};

struct Plan {
  std::vector<DeploymentPlan> deployments;
  std::vector<std::string> warnings;
};

Plan make_plan(const Scenario& scenario);

struct SeenInRun {
  double mean_batch = 1;  ///< Of one data rank.
  double prefix_hit_share = 0;
};

struct QuickCapacity {
  std::optional<double> per_s;
  double batch = 1;  ///< Of one data rank, at that rate.
};

/// Of one pool, for far less work. It is too low where the run was far below it. `fabric` is only read.
QuickCapacity quick_capacity(const Scenario& scenario, std::size_t deployment, const SeenInRun& seen,
                             Fabric& fabric);

/// For the deployment that requests enter, with its decode pool. `rate_per_s` is of one of its workloads.
bool is_within_rough_capacity(const Scenario& scenario, std::size_t entry, double rate_per_s);

}  // namespace racksim
