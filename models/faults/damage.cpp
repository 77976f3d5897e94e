#include "models/faults/damage.hpp"

#include <algorithm>

#include "models/device/node_speeds.hpp"
#include "models/fabric/fabric.hpp"

namespace racksim {

std::vector<LinkChange> changes_around(const Topology& topology, std::span<const NodeId> nodes,
                                       double factor) {
  std::vector<LinkChange> changes;
  for (std::size_t index = 0; index < topology.links.size(); ++index) {
    const LinkSpec& link = topology.links[index];
    if (std::ranges::any_of(nodes, [&](NodeId node) { return node == link.a || node == link.b; }))
      changes.push_back({{index, 0, link.count}, factor});
  }
  return changes;
}

void Damage::change_links(const Occurrence& by, std::span<const LinkChange> changes) {
  for (const LinkChange& change : changes) {
    links_[change.span.link].emplace(by.id, change);
    update_link(change.span.link);
  }
}

void Damage::slow_node(const Occurrence& by, NodeId node, double factor) {
  nodes_[node].emplace(by.id, factor);
  update_node(node);
}

void Damage::undo(const Occurrence& by) {
  for (auto& [link, changes] : links_) {
    if (changes.erase(by.id) > 0) update_link(link);
  }
  for (auto& [node, factors] : nodes_) {
    if (factors.erase(by.id) > 0) update_node(node);
  }
}

void Damage::update_link(std::size_t link) {
  const LinkSpec& healthy = parts_->topology->links[link];
  const auto& changes = links_[link];
  if (changes.empty()) {
    parts_->fabric->set_bandwidth(link, healthy.bandwidth * healthy.count);
    return;
  }
  Bandwidth total;
  std::vector<double> shares;
  shares.reserve(static_cast<std::size_t>(healthy.count));
  for (int parallel = 0; parallel < healthy.count; ++parallel) {
    std::optional<Bandwidth> rate;
    double factor = 1;
    for (const auto& [occurrence, change] : changes) {
      if (parallel < change.span.first || parallel >= change.span.first + change.span.count) continue;
      factor *= change.factor;
      if (change.bandwidth) rate = std::min(rate.value_or(*change.bandwidth), *change.bandwidth);
    }
    total += Bandwidth{shares.emplace_back(rate.value_or(healthy.bandwidth).value * factor)};
  }
  for (double& share : shares) share = total.value > 0 ? share / total.value : 0;
  parts_->fabric->set_bandwidth(link, total, shares);
}

void Damage::update_node(NodeId node) {
  double speed = 1;
  for (const auto& [occurrence, factor] : nodes_[node]) speed *= factor;
  parts_->speeds->set(node, speed);
}

}  // namespace racksim
