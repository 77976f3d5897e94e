// The links of one copy of a system.
#pragma once

#include <vector>

#include "sim/input/catalog.hpp"
#include "sim/input/node_names.hpp"

namespace racksim {

inline constexpr std::size_t most_links = 2'000'000;

/// Appends the links of one named group to `topology`.
void read_link_group(const Field& group, const NodeNames& names, const Catalog& catalog, Topology& topology);

const Section& link_section();

}  // namespace racksim
