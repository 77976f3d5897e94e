#include "models/fabric/collectives/domains.hpp"

#include <algorithm>
#include <unordered_map>

#include <boost/pending/disjoint_sets.hpp>

#include "models/fabric/collectives/rings.hpp"

namespace racksim {

ScaleUpWiring::ScaleUpWiring(const Topology& topology) : places_(topology.nodes.size()) {
  boost::disjoint_sets_with_storage<> joined{places_.size()};
  const auto attach = [&](NodeId node, NodeId other, const LinkSpec& link) {
    Place& place = places_[node];
    if (topology.nodes[other].kind == NodeKind::accelerator) {
      place.accelerators.push_back({other, link.bandwidth * link.count});
    } else {
      place.first_switch = std::min(place.first_switch, other);
      place.switches_reduce = place.switches_reduce && topology.nodes[other].reduces;
    }
  };
  for (const LinkSpec& link : topology.links) {
    if (link.tier != Tier::scale_up) continue;
    joined.union_set(std::size_t{link.a}, std::size_t{link.b});
    attach(link.a, link.b, link);
    attach(link.b, link.a, link);
  }
  for (std::size_t node = 0; node < places_.size(); ++node)
    places_[node].domain = static_cast<NodeId>(joined.find_set(node));
}

std::vector<Domain> ScaleUpWiring::domains(std::span<const NodeId> ranks) const {
  std::vector<Domain> domains;
  std::unordered_map<NodeId, std::size_t> position;
  for (const NodeId rank : ranks) {
    const auto [found, added] = position.try_emplace(places_[rank].domain, domains.size());
    if (added) domains.emplace_back();
    domains[found->second].ranks.push_back(rank);
  }
  for (Domain& domain : domains) describe(domain);
  return domains;
}

void ScaleUpWiring::describe(Domain& domain) const {
  std::vector<NodeId>& ranks = domain.ranks;
  // A ring that finishes one switch before the next crosses each uplink once.
  std::ranges::stable_sort(ranks, {}, [&](NodeId rank) { return places_[rank].first_switch; });
  const NodeId hub = places_[ranks.front()].first_switch;
  domain.reduces = hub != no_switch && std::ranges::all_of(ranks, [&](NodeId rank) {
                     return places_[rank].first_switch == hub && places_[rank].switches_reduce;
                   });

  Mesh mesh(ranks.size());
  for (std::size_t from = 0; from < ranks.size(); ++from) {
    for (const auto& [node, bandwidth] : places_[ranks[from]].accelerators) {
      const auto to = std::ranges::find(ranks, node);
      if (to == ranks.end()) continue;
      mesh[from][static_cast<std::size_t>(to - ranks.begin())] += bandwidth.value;
      domain.meshed = true;
    }
  }
  domain.rings = lay_rings(ranks, mesh);
}

}  // namespace racksim
