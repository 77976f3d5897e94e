#include "sim/input/scale_out.hpp"

#include <algorithm>
#include <cmath>

#include "sim/input/hardware_reader.hpp"

namespace racksim {

void add_scale_out(const Field& field, std::size_t copies, const Catalog& catalog, Topology& topology,
                   NodeNames& names) {
  MapReader map{field, scale_out_section()};
  const LinkType type = read_link_type(map.field("link"), catalog);
  const auto per_device = static_cast<int>(map.count("per_device"));
  const double oversubscription = map.number("oversubscription");
  const auto spine_count = static_cast<std::size_t>(map.count("spines"));
  const Duration switch_latency = map.duration("switch_latency");
  if (copies == 1) return;

  const std::size_t nodes_in_copy = topology.nodes.size() / copies;
  const auto add_switches = [&](const std::string& group, std::size_t count) {
    const auto first = static_cast<NodeId>(topology.nodes.size());
    for (NodeId i = 0; i < count; ++i) {
      topology.nodes.push_back({.name = group + std::to_string(i), .latency = switch_latency});
      names.add(topology.nodes.back().name, group, first + i, field.origin());
    }
    return first;
  };
  const NodeId first_leaf = add_switches("leaf", copies);
  const NodeId first_spine = add_switches("spine", spine_count);

  LinkSpec link{0,          0,           per_device, type.payload_rate(), type.latency, Tier::scale_out,
                type.lanes, "scale_out", type.name};
  double downlinks = 0;
  for (NodeId node = 0; node < first_leaf; ++node) {
    if (topology.nodes[node].kind != NodeKind::accelerator) continue;
    link.a = node;
    link.b = first_leaf + static_cast<NodeId>(node / nodes_in_copy);
    topology.links.push_back(link);
    downlinks += node < nodes_in_copy ? per_device : 0;
  }
  if (downlinks == 0) field.fail("joins the accelerators of the copies, and this system has none");

  // Where the ratio asks for part of a link, the links are made slower, so that the ratio is exact.
  const double to_each_spine = downlinks / oversubscription / static_cast<double>(spine_count);
  link.count = static_cast<int>(std::ceil(to_each_spine));
  link.bandwidth = link.bandwidth * (to_each_spine / link.count);
  link.group = "uplinks";
  for (link.a = first_leaf; link.a < first_spine; ++link.a) {
    for (link.b = first_spine; link.b < topology.nodes.size(); ++link.b) topology.links.push_back(link);
  }
}

const Section& scale_out_section() {
  static const Section section{
      "system.scale_out",
      "The network between copies. Each copy's accelerators join its leaf (`leaf0`, ...), and each leaf "
      "joins every "
      "spine (`spine0`, ...). It is built only when there are two copies or more.",
      {key::nested("link", required, "The link type, such as `ethernet-800g`."),
       key::quantity("per_device", Dimension::count, one_to(64), "1",
                     "Links from each accelerator to its leaf."),
       key::quantity("oversubscription", Dimension::number, one_to(1e4), "1",
                     "A leaf's bandwidth to its accelerators over that to the spines."),
       key::quantity("spines", Dimension::count, one_to(256), "4", "Spine switches."),
       key::quantity("switch_latency", Dimension::time, zero_or_more, "600 ns",
                     "Through a leaf or a spine.")}};
  return section;
}

}  // namespace racksim
