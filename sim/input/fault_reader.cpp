#include "sim/input/fault_reader.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/hardware_reader.hpp"

namespace racksim {
namespace {

std::set<NodeId> node_set(const Field& field, const NodeNames& names) {
  const std::vector<NodeId> nodes = names.select(field);
  return {nodes.begin(), nodes.end()};
}

std::vector<std::size_t> links_between(const Field& between, const Topology& topology,
                                       const NodeNames& names) {
  if (!between.node->is_list() || between.node->children.size() != 2)
    between.fail("expected the two ends, such as [gpu3, switch0]");
  const std::vector<Field> ends = between.items();
  const std::set<NodeId> one = node_set(ends[0], names);
  const std::set<NodeId> other = node_set(ends[1], names);
  std::vector<std::size_t> found;
  for (std::size_t index = 0; index < topology.links.size(); ++index) {
    const LinkSpec& link = topology.links[index];
    if ((one.contains(link.a) && other.contains(link.b)) || (one.contains(link.b) && other.contains(link.a)))
      found.push_back(index);
  }
  if (found.empty()) {
    between.fail(fmt::format("no link joins {} and {} directly; name the two ends of one link",
                             to_inline_yaml(*ends[0].node), to_inline_yaml(*ends[1].node)));
  }
  return found;
}

/// One lane's payload rate in the catalog's type of that name.
Bandwidth lane_payload(const std::string& type_name, const Field& named_by, const Catalog& catalog) {
  Node name = Node::scalar(type_name, named_by.origin());
  const LinkType type = read_link_type({&name, named_by.path}, catalog);
  return type.payload_rate() / type.lanes;
}

double fallback_factor(MapReader& map, const LinkSpec& link, const Catalog& catalog) {
  double factor = 1;
  for (const char* name : {"lanes", "generation"}) {
    if (!map.has(name)) continue;
    const Field field = map.field(name);
    if (link.lanes == 0)
      field.fail(fmt::format("the links '{}' have no type; use 'factor' or 'bandwidth'", link.group));
    const std::string older =
        fmt::format("{}{}", link.type.substr(0, link.type.find_first_of("0123456789")), map.count(name));
    const double share = field.node->key == "lanes"
                             ? map.number(name) / link.lanes
                             : lane_payload(older, field, catalog) / lane_payload(link.type, field, catalog);
    if (share > 1)
      field.fail(fmt::format("is more than the healthy link has ({}-x{})", link.type, link.lanes));
    factor *= share;
  }
  return factor;
}

std::vector<LinkChange> read_degrade(MapReader& map, const Topology& topology, const NodeNames& names,
                                     Context& context) {
  const bool falls_back = map.has("lanes") || map.has("generation");
  if (std::ranges::count(std::array{map.has("factor"), map.has("bandwidth"), falls_back}, true) != 1) {
    map.self().fail("needs exactly one of 'factor', 'bandwidth', or 'lanes' and 'generation'");
  }
  std::vector<LinkChange> changes;
  for (const std::size_t index : links_between(map.field("between"), topology, names)) {
    const LinkSpec& link = topology.links[index];
    LinkChange& change = changes.emplace_back(
        LinkChange{index, map.has("links") ? static_cast<int>(map.count("links")) : link.count});
    if (change.count > link.count) {
      map.field("links").fail(fmt::format("{} and {} are joined by only {}", topology.nodes[link.a].name,
                                          topology.nodes[link.b].name, link.count));
    }
    change.factor = map.has("factor") ? map.number("factor") : fallback_factor(map, link, *context.catalog);
    if (!map.has("bandwidth")) continue;
    change.bandwidth = Bandwidth{map.number("bandwidth")};
    if (*change.bandwidth <= link.bandwidth) continue;
    const std::string problem =
        fmt::format("is above the healthy rate of one link, {}", format_bandwidth(link.bandwidth));
    if (link.lanes > 0) map.field("bandwidth").fail(problem);
    if (changes.size() == 1)
      context.warn(map.field("bandwidth").origin(), problem + ", so it speeds up transfers");
  }
  return changes;
}

/// All that a switch or a pool does is serve its links, so it is slowed through them.
void read_straggler(MapReader& map, const Topology& topology, const NodeNames& names, FaultSpec& fault) {
  const double factor = map.number("factor");
  std::set<NodeId> passive;
  for (const NodeId node : node_set(map.field("node"), names)) {
    const NodeKind kind = topology.nodes[node].kind;
    if (kind == NodeKind::accelerator || kind == NodeKind::host) {
      fault.nodes.push_back({node, factor});
    } else {
      passive.insert(node);
    }
  }
  for (std::size_t index = 0; index < topology.links.size(); ++index) {
    const LinkSpec& link = topology.links[index];
    if (passive.contains(link.a) || passive.contains(link.b))
      fault.links.push_back({index, link.count, factor});
  }
}

}  // namespace

FaultSpec read_fault(const Field& field, const Topology& topology, const NodeNames& names, Context& context) {
  MapReader map{field, fault_family()};
  FaultSpec fault{field.node->key, Instant::from_seconds(map.number("at"))};
  if (map.has("for")) fault.end = fault.start.after_seconds(map.number("for"));
  if (map.variant() == "link_degrade") {
    fault.links = read_degrade(map, topology, names, context);
  } else {
    read_straggler(map, topology, names, fault);
  }
  return fault;
}

const Family& fault_family() {
  using enum Dimension;
  constexpr Bounds remaining{1e-6, true, 1};
  static const Family family{
      "kind",
      {"faults.NAME",
       "Where faults overlap, their factors multiply.",
       {key::quantity("at", time, zero_or_more, "0 s", "When it begins."),
        key::quantity("for", time, positive, no_default, "How long it lasts; by default to the end.")}},
      {{"link_degrade",
        "Slows links in both directions, by `factor`, by `bandwidth`, or by `lanes` and `generation`.",
        {key::nested("between", required,
                     "The two ends, such as `[gpu3, switch0]`; each may be a group or a range."),
         key::quantity("links", count, one_to(100'000), no_default,
                       "How many of each pair's parallel links; by default all."),
         key::quantity("factor", share, remaining, no_default, "The share of the rate that is left."),
         key::quantity("bandwidth", bandwidth, positive, no_default, "One link's new payload rate."),
         key::quantity("lanes", count, one_to(4096), no_default, "The width that a link has fallen to."),
         key::quantity("generation", count, one_to(100), no_default,
                       "The generation that it has fallen to, such as 3 for `pcie-3`.")}},
       {"straggler",
        "Slows whatever runs on an accelerator or a host, or all the links of any other node.",
        {key::nested("node", required, "A node, a group, a range or a list."),
         key::quantity("factor", share, remaining, required,
                       "The share of the speed that is left; 0.5 is half speed.")}}}};
  return family;
}

}  // namespace racksim
