#include "models/faults/damage.hpp"

#include <algorithm>

#include "models/device/node_speeds.hpp"
#include "models/fabric/fabric.hpp"

namespace racksim {

std::vector<NodeId> switches_and_pools(std::vector<NodeId> nodes, const Topology& topology) {
  std::erase_if(nodes, [&](NodeId node) { return topology.nodes[node].device || topology.nodes[node].host; });
  return nodes;
}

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
  std::set<std::size_t> changed;
  for (const LinkChange& change : changes) {
    links_[change.span.link].emplace(by.id, Applied{change, by.until});
    changed.insert(change.span.link);
  }
  update_links(changed);
}

void Damage::take_down_links(const Occurrence& by) {
  std::vector<LinkChange> changes = changes_around(*parts_->topology, by.nodes, 0);
  changes.reserve(changes.size() + by.links.size());
  for (const LinkSpan& span : by.links) changes.push_back({span, 0});
  change_links(by, changes);
}

void Damage::slow_node(const Occurrence& by, NodeId node, double factor) {
  nodes_[node].emplace(by.id, factor);
  update_node(node);
}

void Damage::undo(const Occurrence& by) {
  std::set<std::size_t> changed;
  for (auto& [link, changes] : links_) {
    if (changes.erase(by.id) > 0) changed.insert(link);
  }
  update_links(changed);
  for (auto& [node, factors] : nodes_) {
    if (factors.erase(by.id) > 0) update_node(node);
  }
}

bool Damage::cuts_for_good(const Occurrence& by) const {
  return std::ranges::any_of(links_, [&](const auto& entry) {
    const auto applied = entry.second.find(by.id);
    return applied != entry.second.end() && applied->second.change.factor == 0 &&
           applied->second.until == Instant::never();
  });
}

void Damage::update_links(const std::set<std::size_t>& links) const {
  std::vector<LinkRate> rates(links.size());
  std::ranges::transform(links, rates.begin(), [this](std::size_t link) { return rate_of(link); });
  if (!rates.empty()) parts_->fabric->set_bandwidths(rates);
}

LinkRate Damage::rate_of(std::size_t link) const {
  const LinkSpec& healthy = parts_->topology->links[link];
  const auto& changes = links_.at(link);
  if (changes.empty()) return {link, healthy.bandwidth * healthy.count};
  LinkRate all{.link = link, .back_at = Instant::never()};
  all.shares.reserve(static_cast<std::size_t>(healthy.count));
  for (int parallel = 0; parallel < healthy.count; ++parallel) {
    std::optional<Bandwidth> rate;
    double factor = 1;
    Instant back_at;
    for (const auto& [occurrence, applied] : changes) {
      const LinkChange& change = applied.change;
      if (parallel < change.span.first || parallel >= change.span.first + change.span.count) continue;
      factor *= change.factor;
      if (change.factor == 0) back_at = std::max(back_at, applied.until);
      if (change.bandwidth) rate = std::min(rate.value_or(*change.bandwidth), *change.bandwidth);
    }
    const Bandwidth left = rate.value_or(healthy.bandwidth * healthy.spare_factor) * factor;
    all.total += Bandwidth{all.shares.emplace_back(std::min(left, healthy.bandwidth).value)};
    all.back_at = std::min(all.back_at, back_at);
  }
  for (double& share : all.shares) share = all.total.value > 0 ? share / all.total.value : 0;
  return all;
}

void Damage::update_node(NodeId node) {
  double speed = 1;
  for (const auto& [occurrence, factor] : nodes_[node]) speed *= factor;
  parts_->speeds->set(node, speed);
}

}  // namespace racksim
