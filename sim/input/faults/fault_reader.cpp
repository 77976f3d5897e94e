#include "sim/input/faults/fault_reader.hpp"

#include <algorithm>
#include <set>

#include "sim/core/mapped.hpp"
#include "sim/core/text.hpp"
#include "sim/input/faults/kinds.hpp"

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
    between.fail("no link joins {} and {} directly; name the two ends of one link",
                 to_inline_yaml(*ends[0].node), to_inline_yaml(*ends[1].node));
  }
  return found;
}

std::optional<RandomTiming> read_random_timing(MapReader& map) {
  if (!map.has("mtbf")) {
    map.refuse("repair", "needs 'mtbf'; a fault at a set time lasts 'for'");
    return std::nullopt;
  }
  RandomTiming timing{map.field("mtbf").node->is_scalar() ? Distribution::exponential(map.number("mtbf"))
                                                          : map.distribution("mtbf")};
  if (map.has("repair")) timing.repair_s = map.distribution("repair");
  return timing;
}

Family make_family() {
  using enum Dimension;
  constexpr Bounds microsecond_or_more{1e-6};
  Family family{
      "kind",
      {"faults.NAME",
       "A fault occurs at a set time, or at random with `mtbf`. Where faults overlap, their factors "
       "multiply.",
       {key::quantity("at", time, zero_or_more, "0 s",
                      "When it begins; with `mtbf`, the earliest that it can."),
        key::quantity("for", time, positive, no_default,
                      "How long it lasts; with `mtbf`, for how long it can begin. By default to the end."),
        key::drawn(
            "mtbf", time, microsecond_or_more, no_default,
            "How long each node or link stays healthy: the mean of an exponential time, or a distribution."),
        key::drawn("repair", time, microsecond_or_more, no_default,
                   "With `mtbf`, how long each occurrence lasts; by default to the end.")}}};
  family.variants = mapped(fault_kinds(), &FaultKind::section);
  return family;
}

}  // namespace

std::vector<NodeId> FaultReader::nodes(std::initializer_list<NodeKind> kinds) {
  const Field field = map.field("node");
  std::vector<NodeId> found;
  std::set<NodeId> seen;
  for (const NodeId node : names->select(field)) {
    const NodeSpec& spec = topology->nodes[node];
    if (kinds.size() > 0 && std::ranges::count(kinds, spec.kind) == 0) {
      const auto name = [](NodeKind kind) {
        return std::string{node_kind_names.at(static_cast<std::size_t>(kind))};
      };
      field.fail("{} is of kind {}, but {} applies only to: {}", spec.name, name(spec.kind), map.variant(),
                 join(mapped(kinds, name)));
    }
    if (seen.insert(node).second) found.push_back(node);
  }
  return found;
}

std::vector<LinkSpan> FaultReader::links() {
  std::vector<LinkSpan> spans;
  for (const std::size_t index : links_between(map.field("between"), *topology, *names)) {
    const LinkSpec& link = topology->links[index];
    const int count = map.has("links") ? static_cast<int>(map.count("links")) : link.count;
    if (count > link.count) {
      map.field("links").fail("{} and {} are joined by only {}", topology->nodes[link.a].name,
                              topology->nodes[link.b].name, link.count);
    }
    spans.push_back({index, 0, count});
  }
  return spans;
}

Parameter fault_node_key() { return key::nested("node", required, "A node, a group, a range or a list."); }

Parameter fault_between_key() {
  return key::nested("between", required,
                     "The two ends, such as `[gpu3, switch0]`; each may be a group or a range.");
}

Parameter fault_links_key() {
  return key::quantity("links", Dimension::count, one_to(100'000), no_default,
                       "How many of each pair's parallel links; by default all.");
}

FaultSpec read_fault(const Field& field, const Topology& topology, const NodeNames& names, Context& context) {
  FaultReader reader{{field, fault_family()}, &topology, &names, &context};
  MapReader& map = reader.map;
  FaultSpec fault{field.node->key, std::string{map.variant()}, field.origin(),
                  Instant::from_seconds(map.number("at"))};
  if (map.has("for") && fault.start != Instant::never())
    fault.end = fault.start.after_seconds(map.number("for"));
  fault.random = read_random_timing(map);
  const FaultKind& kind = fault_kinds()[map.variant_index()];
  fault.nature = kind.nature;
  kind.read(reader, fault);
  return fault;
}

const Family& fault_family() {
  static const Family family = make_family();
  return family;
}

}  // namespace racksim
