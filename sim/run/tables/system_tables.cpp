#include "sim/run/tables/system_tables.hpp"

#include <algorithm>
#include <utility>

namespace racksim {
namespace {

std::vector<std::string> node_names(const Topology& topology) {
  std::vector<std::string> names;
  std::ranges::transform(topology.nodes, std::back_inserter(names), &NodeSpec::name);
  return names;
}

}  // namespace

Table nodes_table(const Topology& topology) {
  Labels kinds{{node_kind_names.begin(), node_kind_names.end()}};
  std::vector<std::int64_t> copies;
  for (const NodeSpec& node : topology.nodes) {
    kinds.rows.push_back(static_cast<std::uint32_t>(node.kind));
    copies.push_back(node.copy ? std::int64_t{*node.copy} : -1);
  }
  Table table{"nodes"};
  table.add("node", "text", node_names(topology));
  table.add("kind", "text", std::move(kinds));
  table.add("copy", "1", std::move(copies));
  return table;
}

Table wiring_table(const Topology& topology, const Fabric& fabric, const UsageReading& first,
                   const UsageReading& last) {
  Labels from{node_names(topology)};
  Labels to = from;
  Labels tiers{{tier_names.begin(), tier_names.end()}};
  std::vector<std::int64_t> counts;
  std::vector<double> bandwidths;
  std::vector<double> utilisations;
  for (std::size_t index = 0; index < topology.links.size(); ++index) {
    const LinkSpec& link = topology.links[index];
    from.rows.push_back(link.a);
    to.rows.push_back(link.b);
    tiers.rows.push_back(static_cast<std::uint32_t>(link.tier));
    counts.push_back(link.count);
    bandwidths.push_back(link.bandwidth.value * link.count);
    double& busiest = utilisations.emplace_back(0);
    for (const std::uint32_t place : fabric.usage_places(index))
      busiest = std::max(busiest, link_utilisation(first, last, place));
  }
  Table table{"wiring"};
  table.add("from", "text", std::move(from));
  table.add("to", "text", std::move(to));
  table.add("tier", "text", std::move(tiers));
  table.add("links", "1", std::move(counts));
  table.add("bandwidth_bytes_per_s", "B/s", std::move(bandwidths));
  table.add("utilisation", "1", std::move(utilisations));
  return table;
}

}  // namespace racksim
