#include "sim/input/placement/enclosures.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include <boost/pending/disjoint_sets.hpp>

namespace racksim::placement {
namespace {

/// By node; equal for those that belong together.
using Labels = std::vector<std::size_t>;

/// Each set of nodes that such links join has the label of its first.
Labels joined_by(const Topology& topology, const std::function<bool(const LinkSpec&)>& counts) {
  boost::disjoint_sets_with_storage<> sets{topology.nodes.size()};
  for (const LinkSpec& link : topology.links) {
    if (counts(link)) sets.union_set(std::size_t{link.a}, std::size_t{link.b});
  }
  Labels first(topology.nodes.size(), SIZE_MAX);
  Labels labels;
  for (std::size_t node = 0; node < topology.nodes.size(); ++node) {
    std::size_t& label = first[sets.find_set(node)];
    label = std::min(label, node);
    labels.push_back(label);
  }
  return labels;
}

/// The first switch or host that each hangs on, in this tier.
Labels hubs(const Topology& topology, Tier tier) {
  Labels labels(topology.nodes.size(), SIZE_MAX);
  for (const LinkSpec& link : topology.links) {
    if (link.tier != tier) continue;
    if (!topology.nodes[link.b].device) labels[link.a] = std::min<std::size_t>(labels[link.a], link.b);
    if (!topology.nodes[link.a].device) labels[link.b] = std::min<std::size_t>(labels[link.b], link.a);
  }
  return labels;
}

/// The dies that the widest direct links join.
Labels packages(const Topology& topology) {
  const auto direct_rate = [&](const LinkSpec& link) {
    return topology.nodes[link.a].device && topology.nodes[link.b].device ? link.bandwidth.value * link.count
                                                                          : 0;
  };
  double widest = 0;
  for (const LinkSpec& link : topology.links) widest = std::max(widest, direct_rate(link));
  return joined_by(topology, [&](const LinkSpec& link) { return widest > 0 && direct_rate(link) == widest; });
}

}  // namespace

Enclosures::Enclosures(const Topology& topology, std::span<const NodeId> devices)
    : levels_{{Labels(topology.nodes.size()), 1, devices.size()}} {
  Labels labels;
  for (const NodeSpec& node : topology.nodes) labels.push_back(node.copy.value_or(0));
  divide(devices, labels);

  // A host may serve several scale-up domains, or a domain have several hosts, so the coarser comes first.
  std::multimap<std::size_t, Labels> by_parts;
  const auto add = [&](Labels each) {
    std::set<std::size_t> parts;
    for (const NodeId device : devices) parts.insert(each[device]);
    by_parts.emplace(parts.size(), std::move(each));
  };
  for (const Tier tier : {Tier::scale_up, Tier::host}) {
    add(joined_by(topology, [tier](const LinkSpec& link) { return link.tier == tier; }));
    add(hubs(topology, tier));
  }
  add(packages(topology));
  for (const auto& [parts, each] : by_parts) divide(devices, each);

  std::iota(labels.begin(), labels.end(), 0);
  divide(devices, labels);
}

bool Enclosures::straddles(std::span<const NodeId> devices, std::size_t level) const {
  std::set<std::size_t> used;
  for (const NodeId device : devices) used.insert(of(device, level));
  return (used.size() - 1) * largest(level) >= devices.size();
}

void Enclosures::divide(std::span<const NodeId> devices, const Labels& labels) {
  std::map<std::pair<std::size_t, std::size_t>, std::vector<NodeId>> parts;
  for (const NodeId device : devices) parts[{levels_.back().of[device], labels[device]}].push_back(device);
  if (parts.size() == levels_.back().count) return;
  Level level{Labels(labels.size()), 0};
  for (const auto& [key, members] : parts) {
    for (const NodeId device : members) level.of[device] = level.count;
    level.largest = std::max(level.largest, members.size());
    ++level.count;
  }
  levels_.push_back(std::move(level));
}

}  // namespace racksim::placement
