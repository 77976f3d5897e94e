// Keys that name parts of the system.
#pragma once

#include <vector>

#include "sim/input/values/node_names.hpp"

namespace racksim {

/// Accelerators, each at most once.
std::vector<NodeId> read_devices(const Field& field, const Topology& topology, const NodeNames& names);

/// The map's `class`, which it must declare with `class_key`.
ClassId read_class(MapReader& map, const Topology& topology);
Parameter class_key();

}  // namespace racksim
