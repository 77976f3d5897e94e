// Which accelerators a fault touches, and where replicas go to meet it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "models/faults/fault_spec.hpp"

namespace racksim::placement {

/// In order. Of each node or link that the fault names, the accelerators that are fewest hops away.
std::vector<NodeId> touched_devices(const FaultSpec& fault, const Topology& topology);

struct FaultClaim {
  std::size_t replicas = 1;
  std::size_t devices_each = 1;
  bool one_per_fault = false;
};

/// Replicas on the `available` devices that faults touch, as far as there are any. The fault that has met the
/// fewest gets the next. One that touches every available device needs none.
std::vector<std::vector<NodeId>> replicas_on_faults(const FaultClaim& claim, std::vector<NodeId> available,
                                                    std::span<const FaultSpec> faults,
                                                    const Topology& topology);

}  // namespace racksim::placement
