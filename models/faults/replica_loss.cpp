#include "models/faults/replica_loss.hpp"

#include <algorithm>

#include "models/serving/fleet_outages.hpp"

namespace racksim {

std::vector<ReplicaRef> replicas_on(std::span<const NodeId> nodes, const FaultParts& parts) {
  std::vector<ReplicaRef> found;
  for (const NodeId node : nodes) {
    for (FleetOutages* fleet : *parts.fleets) {
      for (const std::size_t replica : fleet->replicas_on(node)) {
        if (std::ranges::count(found, ReplicaRef{fleet, replica}) == 0) found.push_back({fleet, replica});
      }
    }
  }
  return found;
}

bool lasts_for_good(const FaultSpec& fault) {
  return fault.random ? !fault.random->repair_s : fault.end == Instant::never();
}

// Asking now also settles each replica's hosts while all the links are whole.
void expect_losses(const FaultSpec& fault, const FaultParts& parts) {
  for (const NodeId node : fault.nodes) {
    for (FleetOutages* fleet : *parts.fleets) {
      if (!fleet->replicas_on(node).empty() || fleet->offloads_to(node)) fleet->expect_losses();
    }
  }
}

void expect_migrations(const FaultSpec& fault, const FaultParts& parts) {
  for (const auto& [fleet, replica] : replicas_on(fault.nodes, parts))
    fleet->require_migration(replica, fault.origin);
}

}  // namespace racksim
