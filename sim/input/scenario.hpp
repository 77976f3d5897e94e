// A scenario as plain values: checked, laid out on its devices, and ready to run.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "models/faults/fault_spec.hpp"
#include "models/serving/client_spec.hpp"
#include "models/serving/deployment_spec.hpp"
#include "models/traffic/traffic_spec.hpp"
#include "models/workload/source_spec.hpp"
#include "models/workload/tenant.hpp"
#include "sim/input/catalog/device_basis.hpp"

namespace racksim {

enum class Metric : std::uint8_t { latency, ttft, tpot, itl, session };
inline constexpr std::array<std::string_view, 5> metric_names{"latency", "ttft", "tpot", "itl", "session"};
/// The first so many are of single requests.
inline constexpr std::size_t request_metric_count = 4;

/// One percentile of one metric, and its limit.
struct Objective {
  Metric metric = Metric::latency;
  std::string percentile;  ///< Such as `p99`.
  double fraction = 0;
  double limit_s = 0;
};

struct Slo {
  std::vector<Objective> objectives;
  double max_rejected = 0;
  std::optional<double> max_abandoned;
  std::optional<Duration> every;  ///< The windows in each of which it must hold.
};

struct WorkloadSpec {
  SourceSpec source;
  std::size_t target = 0;  ///< An index into `Scenario::deployments`.
  Slo slo;
  Tenant tenant;
  ClientSpec client;
};

enum class HeatMode : std::uint8_t { settled, cold, off };
enum class Measure : std::uint8_t { steady, whole };

struct Scenario {
  std::uint64_t seed = 1;
  std::string system_name;
  std::size_t copies = 1;
  Topology topology;
  std::vector<DeploymentSpec> deployments;
  std::vector<DeviceBasis> device_bases;  ///< One for each deployment.
  std::vector<WorkloadSpec> workloads;
  std::vector<TrafficSpec> traffic;
  std::vector<FaultSpec> faults;
  Instant warmup_end;
  bool packets = false;
  bool packet_collectives = false;  ///< Only with `packets`.
  HeatMode heat = HeatMode::settled;
  std::optional<Duration> window;  ///< Of the time series.
  std::vector<std::string> warnings;
  /// YAML with every default and catalog value spelt out. Few runs need it, and it is slow to write.
  std::function<std::string()> resolved = [] { return std::string{}; };
  Origin origin;
  Measure measure = Measure::steady;
  /// When the user's time zero is on the clock. As read it is the start; a lead-in puts it later.
  Instant zero;

  /// Of what its deployment, or either of its pools, predicts.
  [[nodiscard]] std::optional<ErrorBand> band_of(const WorkloadSpec& workload) const {
    std::optional<ErrorBand> band = device_bases.at(workload.target).band;
    if (band && deployments.at(workload.target).role == Role::prefill)
      band->cover(device_bases.at(workload.target + 1).band.value_or(*band));
    return band;
  }

  /// A time on the clock as the user counts it. All of the lead-in is zero.
  [[nodiscard]] Instant from_zero(Instant at) const { return Instant{} + (std::max(at, zero) - zero); }
};

}  // namespace racksim
