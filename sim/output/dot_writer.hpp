// A system as a Graphviz graph: a shape for each kind of node, and a colour for each kind of link.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "models/hardware/topology.hpp"

namespace racksim {

enum class Drawing : std::uint8_t {
  full,
  compact,  ///< Like nodes that have the same links to the same neighbours are drawn as one.
};

std::string to_dot(const Topology& topology, std::string_view title, Drawing drawing);

}  // namespace racksim
