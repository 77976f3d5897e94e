// How busy each part was between two readings of its running totals.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/run/measuring/energy.hpp"
#include "sim/run/rack.hpp"
#include "sim/run/result.hpp"

namespace racksim {

struct UsageReading {
  Instant at;
  std::vector<LinkUsage> links;
  std::vector<double> host_busy_s;
  EnergyReading energy;
  std::vector<std::vector<ReplicaUsage>> replicas;  ///< By deployment.
};

UsageReading read_usage(const Scenario& scenario, Rack& rack);

double link_utilisation(const UsageReading& first, const UsageReading& last, std::size_t link);

/// Fills in the result's deployments and its busiest links and devices.
void report_usage(const Scenario& scenario, const UsageReading& first, const UsageReading& last,
                  RunResult& result);

/// Such as `gpu0..3, gpu8`.
std::string node_list(const Topology& topology, std::span<const NodeId> nodes);

}  // namespace racksim
