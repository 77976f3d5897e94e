// Rearranges replicas so that the fewest straddle enclosures. A group of devices straddles if it lies in more
// than its width needs. Larger enclosures count first, and at each level tensor groups, which talk most,
// count before stages and whole replicas.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sim/input/placement/enclosures.hpp"

namespace racksim::placement {

/// One deployment's devices.
struct Claim {
  /// The widths of a replica, and then of the groups of consecutive devices within it; at most three.
  std::vector<std::size_t> groups;
  bool spread = false;
  std::vector<std::vector<NodeId>> replicas;
};

/// `devices` are all that the claims may use. Nothing moves unless fewer then straddle, and a claim that does
/// not straddle moves only if that helps further.
std::vector<Claim> arrange(const std::vector<Claim>& claims, std::span<const NodeId> devices,
                           const Enclosures& enclosures);

}  // namespace racksim::placement
