// The links of one copy of a system.
#pragma once

#include <optional>

#include "models/hardware/link_type.hpp"
#include "sim/input/catalog/catalog.hpp"
#include "sim/input/values/node_names.hpp"

namespace racksim {

inline constexpr std::size_t most_links = 2'000'000;

/// Appends the links of one named group to `topology`.
void read_link_group(const Field& group, const NodeNames& names, const Catalog& catalog, Topology& topology);

/// One link of `type`, with no ends yet.
LinkSpec link_of_type(const LinkType& type);

/// What the map's `length` adds to a link's latency. An ideal link has no type.
Duration read_propagation(MapReader& map, const std::optional<LinkType>& type);
Parameter length_key(std::string_view help);

/// Whether the map's `multipath` asks for hashing.
bool read_hashed(MapReader& map);
Parameter multipath_key();

const Section& link_section();

}  // namespace racksim
