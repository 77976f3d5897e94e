#include "sim/run/tables/system_tables.hpp"

#include <algorithm>

namespace racksim {

Table nodes_table(const Topology& topology) {
  Table table{"nodes",
              {{"node", "text", Texts{}},
               {"kind", "text", Labels{{node_kind_names.begin(), node_kind_names.end()}}},
               {"copy", "1", Counts{}}}};
  for (const NodeSpec& node : topology.nodes)
    table.add_row(node.name, static_cast<std::uint32_t>(node.kind),
                  node.copy ? std::int64_t{*node.copy} : -1);
  return table;
}

Table wiring_table(const Topology& topology, const Fabric& fabric, const UsageReading& first,
                   const UsageReading& last) {
  const Labels nodes{mapped(topology.nodes, &NodeSpec::name)};
  Table table{"wiring",
              {{"from", "text", nodes},
               {"to", "text", nodes},
               {"tier", "text", Labels{{tier_names.begin(), tier_names.end()}}},
               {"links", "1", Counts{}},
               {"bandwidth_bytes_per_s", "B/s"},
               {"utilisation", "1"}}};
  for (std::size_t index = 0; index < topology.links.size(); ++index) {
    const LinkSpec& link = topology.links[index];
    double busiest = 0;
    for (const std::uint32_t place : fabric.usage_places(index))
      busiest = std::max(busiest, link_utilisation(first, last, place));
    table.add_row(link.a, link.b, static_cast<std::uint32_t>(link.tier), std::int64_t{link.count},
                  link.bandwidth.value * link.count, busiest);
  }
  return table;
}

}  // namespace racksim
