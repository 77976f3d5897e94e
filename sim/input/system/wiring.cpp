#include "sim/input/system/wiring.hpp"

#include <optional>

#include "sim/input/system/hardware_reader.hpp"

namespace racksim {
namespace {

constexpr Bounds parallel_links = one_to(100'000);

/// Positions in `from` and `to`.
using Join = std::pair<std::size_t, std::size_t>;

std::vector<Join> joins_within(std::string_view pattern, std::size_t nodes) {
  std::vector<Join> joins;
  for (std::size_t i = 0; i + 1 < nodes; ++i) {
    for (std::size_t j = i + 1; j < (pattern == "mesh" ? nodes : i + 2); ++j) joins.emplace_back(i, j);
  }
  if (pattern == "ring" && nodes > 2) joins.emplace_back(nodes - 1, 0);
  return joins;
}

std::vector<Join> joins_between(const Field& pattern, std::size_t from, std::size_t to) {
  std::vector<Join> joins;
  if (pattern.text() == "all") {
    for (std::size_t i = 0; i < from * to; ++i) joins.emplace_back(i / to, i % to);
    return joins;
  }
  const std::size_t more = std::max(from, to);
  if (pattern.text() == "pairs" && from != to)
    pattern.fail("'pairs' needs as many nodes in 'from' as in 'to', not {} and {}", from, to);
  if (more % std::min(from, to) != 0)
    pattern.fail("'split' needs one side to divide the other, and {} and {} do not", from, to);
  for (std::size_t i = 0; i < more; ++i) joins.emplace_back(i * from / more, i * to / more);
  return joins;
}

std::size_t count_joins(std::string_view pattern, std::size_t from, std::size_t to) {
  if (pattern == "all") return from * to;
  return pattern == "mesh" ? from * (from - 1) / 2 : std::max(from, to);
}

std::vector<int> read_per_pair(const Field& field, std::size_t ends) {
  const auto read = [](const Field& each) {
    return static_cast<int>(each.number(Dimension::count, parallel_links));
  };
  std::vector<int> counts;
  if (!field.node->is_list()) {
    counts.assign(ends, read(field));
    return counts;
  }
  for (const Field& item : field.items()) counts.push_back(read(item));
  if (counts.size() != ends) field.fail("a list needs one number for each of the {} nodes in 'to'", ends);
  return counts;
}

Tier usual_tier(Tier of_type, NodeKind a, NodeKind b) {
  if (a == NodeKind::memory || b == NodeKind::memory) return Tier::memory;
  if (of_type == Tier::scale_out) return Tier::scale_out;
  if (of_type == Tier::memory && a != NodeKind::accelerator && b != NodeKind::accelerator)
    return Tier::memory;
  if (a == NodeKind::host || b == NodeKind::host) return Tier::host;
  return of_type;
}

}  // namespace

LinkSpec link_of_type(const LinkType& type) {
  return {.bandwidth = type.payload_rate(),
          .latency = type.latency,
          .lanes = type.lanes,
          .type = type.name,
          .protocol = type.protocol};
}

Duration read_propagation(MapReader& map, const std::optional<LinkType>& type) {
  constexpr double usual_seconds_per_metre = 5e-9;
  const double metres = map.number("length");
  if (!type) return Duration::from_seconds(metres * usual_seconds_per_metre);
  if (const std::optional<double> reach = type->reach_metres; reach && metres > *reach) {
    map.field("length").fail(
        "{:g} m is beyond the {:g} m that {} reaches; shorten it, choose another type, or raise "
        "the type's 'reach'",
        metres, *reach, type->name);
  }
  return Duration::from_seconds(metres * type->seconds_per_metre);
}

Parameter length_key(std::string_view help) {
  return key::quantity("length", Dimension::length, {0, true, 1e8}, "0 m", help);
}

bool read_hashed(MapReader& map) { return map.choice("multipath") == 1; }

Parameter multipath_key() {
  return key::choice(
      "multipath", {"stripe", "ecmp"}, "stripe",
      "Whether a flow is spread over all equal links, or hashed to one, where flows can collide.");
}

void read_link_group(const Field& group, const NodeNames& names, const Catalog& catalog, Topology& topology) {
  MapReader map{group, link_section()};
  const auto type =
      map.has("type") ? std::optional{read_link_type(map.field("type"), catalog)} : std::nullopt;
  const Tier type_tier = type ? type->tier.value_or(Tier::scale_up) : Tier::scale_up;
  LinkSpec link = type ? link_of_type(*type) : LinkSpec{};
  link.group = group.node->key;
  if (!type) map.fill("latency", "0 s");
  if (map.has("bandwidth") || !type) {
    link.bandwidth = Bandwidth{map.number("bandwidth")};
    link.protocol.loads_in_flight = {};
  }
  if (map.has("latency")) link.latency = map.duration("latency");
  link.latency = link.latency + read_propagation(map, type);
  link.hashed = read_hashed(map);

  map.choice("pattern");
  const Field pattern = map.field("pattern");
  const bool within = pattern.text() == "mesh" || pattern.text() == "ring";
  const std::vector<NodeId> from = names.select(map.field("from"));
  const std::vector<NodeId> to = within && !map.has("to") ? from : names.select(map.field("to"));
  if (within && to != from)
    map.field("to").fail("a {} joins the nodes in 'from' to each other; remove 'to'", pattern.text());
  if (topology.links.size() + count_joins(pattern.text(), from.size(), to.size()) > most_links) {
    group.fail("would make over 2,000,000 links; join the nodes through switches");
  }
  const std::vector<int> per_pair = read_per_pair(map.field("per_pair"), to.size());
  const bool tier_given = map.has("tier");
  if (tier_given) link.tier = static_cast<Tier>(map.choice("tier"));

  for (const auto& [i, j] :
       within ? joins_within(pattern.text(), from.size()) : joins_between(pattern, from.size(), to.size())) {
    link.a = from[i];
    link.b = to[j];
    if (link.a == link.b) {
      group.fail("would join {} to itself; within one group use pattern: mesh or ring",
                 topology.nodes[link.a].name);
    }
    link.count = per_pair[j];
    if (!tier_given)
      link.tier = usual_tier(type_tier, topology.nodes[link.a].kind, topology.nodes[link.b].kind);
    topology.links.push_back(link);
  }
}

const Section& link_section() {
  static const Section section{
      "system.links.NAME",
      "A group of full-duplex links within one copy. Without a `type` they are ideal: max-min sharing and a "
      "latency.",
      {key::nested("from", required, "A node, a group, a range such as `gpu0..35`, or a list of those."),
       key::nested("to", no_default, "The other end, written the same way; a mesh or a ring needs none."),
       key::choice("pattern", {"all", "mesh", "ring", "pairs", "split"}, "all",
                   "Each of `from` to each of `to`; `from` to each other; `from` in a circle; the two lists "
                   "in order; "
                   "or the longer list divided evenly among the shorter."),
       key::nested("per_pair", "1",
                   "Parallel links for each pair, or a list with a number for each node of `to`."),
       key::nested("type", no_default, "A link type, such as `pcie-5-x16`."),
       key::quantity("bandwidth", Dimension::bandwidth, positive, no_default,
                     "One link's payload rate in one direction; it is required without a `type`, and "
                     "replaces the type's."),
       key::quantity("latency", Dimension::time, zero_or_more, no_default,
                     "One way; by default the type's, or zero."),
       length_key("Of the cable, whose propagation is added to `latency`: the type's, or 5 ns a metre."),
       multipath_key(),
       key::choice("tier", {tier_names.begin(), tier_names.end()}, no_default,
                   "Its part in routing; by default it follows from the type and the ends.")}};
  return section;
}

}  // namespace racksim
