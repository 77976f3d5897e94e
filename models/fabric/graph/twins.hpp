// Finds parallel switches: those with the same neighbours by equal links. Striping loads them evenly, so one
// vertex with their summed capacity gives the same rates with fewer constraints.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/hardware/topology.hpp"

namespace racksim {

/// Every node in exactly one group, ordered by their first nodes. A `distinct` node, or one with a hashed
/// link, is in a group of its own.
std::vector<std::vector<NodeId>> group_twins(const Topology& topology, std::span<const NodeId> distinct);

/// Such as `gpu3`, `switch1..11` or `switch0..2+switch4..11`.
std::string group_name(const Topology& topology, std::span<const NodeId> group);

}  // namespace racksim
