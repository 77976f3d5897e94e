#include "sim/input/system/scale_out.hpp"

#include <cmath>
#include <set>
#include <span>

#include <fmt/core.h>

#include "sim/input/system/hardware_reader.hpp"
#include "sim/input/system/wiring.hpp"

namespace racksim {
namespace {

/// The nodes of the first copy that have ports.
std::set<NodeId> read_ports(MapReader& map, const NodeNames& names_in_copy, std::span<const NodeSpec> copy) {
  if (map.has("from")) {
    const std::vector<NodeId> named = names_in_copy.select(map.field("from"));
    return {named.begin(), named.end()};
  }
  std::set<NodeId> ports;
  for (NodeId node = 0; node < copy.size(); ++node) {
    if (copy[node].kind == NodeKind::accelerator) ports.insert(node);
  }
  return ports;
}

}  // namespace

void add_scale_out(const Field& field, const NodeNames& names_in_copy, const Catalog& catalog,
                   System& system) {
  Topology& topology = system.topology;
  const std::size_t nodes_in_copy = topology.nodes.size() / system.copies;
  MapReader map{field, scale_out_section()};
  const LinkType type = read_link_type(map.field("link"), catalog);
  const std::set<NodeId> ports =
      read_ports(map, names_in_copy, std::span{topology.nodes}.first(nodes_in_copy));
  LinkSpec link = link_of_type(type);
  link.count = static_cast<int>(map.count("per_device"));
  link.tier = Tier::scale_out;
  link.group = "scale_out";
  link.hashed = read_hashed(map);
  const Duration propagation = read_propagation(map, type);
  const double oversubscription = map.number("oversubscription");
  auto spine_count = static_cast<std::size_t>(map.count("spines"));
  const Duration switch_latency = map.duration("switch_latency");
  const std::optional<double> switch_joules_per_bit = map.number_if_given("switch_energy");
  if (system.copies == 1) return;
  if (ports.empty())
    field.fail("joins the accelerators of the copies, and this system has none; name other nodes in 'from'");

  const double uplinks = real(ports.size()) * link.count / oversubscription;
  const auto whole_uplinks = static_cast<std::size_t>(std::max(1.0, std::round(uplinks)));
  if (link.hashed) {
    spine_count = std::min(spine_count, whole_uplinks);
    if (std::abs(real(whole_uplinks) / uplinks - 1) > 0.005) {
      system.misfit.emplace(
          map.field("oversubscription").origin(),
          fmt::format("gives a leaf {:.3g} uplinks, and hashed flows need whole ones; {:.4g} would give {}",
                      uplinks, uplinks * oversubscription / real(whole_uplinks), whole_uplinks));
    }
  }

  const auto add_switches = [&](const std::string& group, std::size_t count, double ports_each) {
    const double each_w =
        switch_joules_per_bit.value_or(0) * ports_each * type.lanes * type.lane_rate.value * bits_per_byte;
    const auto first = static_cast<NodeId>(topology.nodes.size());
    for (NodeId i = 0; i < count; ++i) {
      topology.nodes.push_back({.name = group + std::to_string(i), .latency = switch_latency});
      if (switch_joules_per_bit) topology.nodes.back().power = {each_w, each_w};
      system.names.add(topology.nodes.back().name, group, first + i, field.origin());
    }
    return first;
  };
  const NodeId first_leaf = add_switches("leaf", system.copies, real(ports.size()) * link.count + uplinks);
  const NodeId first_spine =
      add_switches("spine", spine_count, uplinks * real(system.copies) / real(spine_count));

  for (NodeId copy = 0; copy < system.copies; ++copy) {
    for (const NodeId port : ports) {
      link.a = port + copy * static_cast<NodeId>(nodes_in_copy);
      link.b = first_leaf + copy;
      topology.links.push_back(link);
    }
  }

  // Where the ratio asks for part of a striped link, the links are made slower, so that the ratio is exact.
  const double to_each_spine = uplinks / real(spine_count);
  link.count = static_cast<int>(std::ceil(to_each_spine));
  if (!link.hashed) link.bandwidth = link.bandwidth * (to_each_spine / link.count);
  link.latency = link.latency + propagation;
  link.group = "uplinks";
  for (link.a = first_leaf; link.a < first_spine; ++link.a) {
    for (link.b = first_spine; link.b < topology.nodes.size(); ++link.b) {
      if (link.hashed) link.count = static_cast<int>((whole_uplinks + link.b - first_spine) / spine_count);
      topology.links.push_back(link);
    }
  }
}

const Section& scale_out_section() {
  static const Section section{
      "system.scale_out",
      "The network between copies. Each copy's accelerators join its leaf (`leaf0`, ...), and each leaf "
      "joins every "
      "spine (`spine0`, ...). It is built only when there are two copies or more.",
      {key::nested("link", required, "The link type, such as `ethernet-800g`."),
       key::nested("from", no_default,
                   "The nodes of one copy that have ports; by default every accelerator."),
       key::quantity("per_device", Dimension::count, one_to(64), "1",
                     "Links from each of those nodes to its leaf."),
       key::quantity("oversubscription", Dimension::number, one_to(1e4), "1",
                     "A leaf's bandwidth to its accelerators over that to the spines. Striped uplinks are "
                     "slowed to make it exact; hashed ones must come out whole."),
       key::quantity("spines", Dimension::count, one_to(256), "4",
                     "Spine switches; with hashing, at most one for each uplink."),
       length_key("Of the cable from a leaf to a spine, whose propagation is added to the link's latency."),
       multipath_key(),
       key::quantity("switch_latency", Dimension::time, zero_or_more, "600 ns", "Through a leaf or a spine."),
       key::quantity("switch_energy", Dimension::energy_per_bit, zero_or_more, no_default,
                     "A leaf's or a spine's power over the line rate of its ports, drawn whether or not they "
                     "are busy.")}};
  return section;
}

}  // namespace racksim
