#include "models/fabric/graph/twins.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include "sim/core/text.hpp"

namespace racksim {
namespace {

/// A switch's links, each as its neighbour, tier, latency, bytes a second, count and protocol.
using Wiring = std::vector<std::tuple<NodeId, Tier, Duration, double, int, std::size_t>>;

/// Empty for a node that may not be merged.
std::vector<Wiring> switch_wirings(const Topology& topology, std::span<const NodeId> distinct) {
  std::vector<Wiring> wirings(topology.nodes.size());
  std::vector<NodeId> unmerged(distinct.begin(), distinct.end());
  std::vector<LinkProtocol> protocols;
  for (const LinkSpec& link : topology.links) {
    const auto protocol =
        static_cast<std::size_t>(std::ranges::find(protocols, link.protocol) - protocols.begin());
    if (protocol == protocols.size()) protocols.push_back(link.protocol);
    for (const auto& [node, neighbour] : {std::pair{link.a, link.b}, std::pair{link.b, link.a}}) {
      if (topology.nodes[node].kind != NodeKind::network_switch) continue;
      wirings[node].emplace_back(neighbour, link.tier, link.latency, link.bandwidth.value * link.count,
                                 link.count, protocol);
      if (link.hashed) unmerged.push_back(node);
    }
  }
  for (const NodeId node : unmerged) wirings.at(node).clear();
  for (Wiring& wiring : wirings) std::ranges::sort(wiring);
  return wirings;
}

struct NumberedName {
  std::string_view stem;
  std::optional<unsigned> number;
};

NumberedName split_number(std::string_view name) {
  const std::size_t stem_size = name.find_last_not_of("0123456789") + 1;
  const auto number = parse_plain<unsigned>(name.substr(stem_size));
  return {number ? name.substr(0, stem_size) : name, number};
}

bool follows(const NumberedName& next, const NumberedName& last) {
  return next.stem == last.stem && last.number && next.number == *last.number + 1;
}

}  // namespace

std::vector<std::vector<NodeId>> group_twins(const Topology& topology, std::span<const NodeId> distinct) {
  std::vector<Wiring> wirings = switch_wirings(topology, distinct);
  std::map<std::tuple<Wiring, bool, Duration, bool>, std::size_t> group_of_likeness;
  std::vector<std::vector<NodeId>> groups;
  for (NodeId node = 0; node < topology.nodes.size(); ++node) {
    std::size_t group = groups.size();
    if (!wirings[node].empty()) {
      const NodeSpec& spec = topology.nodes[node];
      group =
          group_of_likeness
              .try_emplace({std::move(wirings[node]), spec.forwards, spec.latency, spec.shared_input}, group)
              .first->second;
    }
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(node);
  }
  return groups;
}

std::string group_name(const Topology& topology, std::span<const NodeId> group) {
  const auto name_at = [&](std::size_t index) -> std::string_view {
    return topology.nodes[group[index]].name;
  };
  std::string name;
  for (std::size_t first = 0; first < group.size();) {
    std::size_t last = first;
    while (last + 1 < group.size() && follows(split_number(name_at(last + 1)), split_number(name_at(last)))) {
      ++last;
    }
    name.append(first == 0 ? "" : "+").append(name_at(first));
    if (last > first) name.append("..").append(name_at(last).substr(split_number(name_at(last)).stem.size()));
    first = last + 1;
  }
  return name;
}

}  // namespace racksim
