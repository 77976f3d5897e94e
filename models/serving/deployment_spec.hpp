// A deployment as plain checked values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/engine/replica_spec.hpp"
#include "models/serving/admission/policy.hpp"
#include "models/serving/routing/router.hpp"

namespace racksim {

/// In one deployment. They take about 6 GB.
inline constexpr std::size_t most_requests_in_flight = 10'000'000;

struct AutoscaleSpec {
  std::size_t least = 1;
  double target = 1;  ///< Outstanding requests for each replica.
  Duration every;
  Duration cooldown;
};

/// What it takes to bring a replica into service.
struct LoadingSpec {
  Duration start_delay;
  Bytes weights;  ///< Of a model that is not an LLM.
};

struct DeploymentSpec : ReplicaSpec {
  std::string name;
  Origin origin;
  std::vector<std::vector<NodeId>> replicas;  ///< The devices of each.
  RoutingSpec routing;
  std::vector<AdmissionSpec> admission;
  ClassId traffic_class = 0;
  std::optional<AutoscaleSpec> autoscale;
  std::vector<std::uint32_t> reserved_for;  ///< The workload that has each of the first replicas to itself.
  std::size_t spares = 0;                   ///< The last so many of `replicas`.
  LoadingSpec loading;
  std::size_t most_in_flight = most_requests_in_flight;

  [[nodiscard]] std::size_t working_replicas() const { return replicas.size() - spares; }
  /// By all of a replica's devices.
  [[nodiscard]] Bytes weights_to_load() const {
    return llm() != nullptr ? llm()->resident_weights() * real(replicas.front().size()) : loading.weights;
  }
};

}  // namespace racksim
