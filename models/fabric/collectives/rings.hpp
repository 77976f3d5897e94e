// Lays rings along the direct links between ranks, as many as the links can carry.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "models/fabric/fabric.hpp"

namespace racksim {

/// For each rank, the bytes a second to each rank that it is linked to; ranks go by their positions.
using Mesh = std::vector<std::map<std::size_t, double>>;

/// The rings' legs together: the shares that leave a rank sum to 1. Where the links close no ring, as on a
/// switch, there is one ring, which follows them as far as they go and leaves the rest to routing.
std::vector<Leg> lay_rings(std::span<const NodeId> ranks, const Mesh& mesh);

}  // namespace racksim
