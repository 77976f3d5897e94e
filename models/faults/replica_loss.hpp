// What the loss of an accelerator, a host or a pool does to the replicas that need it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "models/faults/fault_effect.hpp"

namespace racksim {

struct ReplicaRef {
  FleetOutages* fleet = nullptr;
  std::size_t replica = 0;

  friend bool operator==(const ReplicaRef&, const ReplicaRef&) = default;
};

/// Those that run on any of the accelerators or are fed by any of the hosts, each once, in the nodes' order.
std::vector<ReplicaRef> replicas_on(std::span<const NodeId> nodes, const FaultParts& parts);
/// Whether an occurrence of the fault lasts to the end of the run.
bool lasts_for_good(const FaultSpec& fault);

/// Called as the effect of a fault that may end requests is made.
void expect_losses(const FaultSpec& fault, const FaultParts& parts);
/// Likewise, if it may move requests. Throws a LayoutError if their caches have no path.
void expect_migrations(const FaultSpec& fault, const FaultParts& parts);

}  // namespace racksim
