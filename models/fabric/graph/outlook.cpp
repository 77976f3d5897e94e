#include "models/fabric/graph/outlook.hpp"

#include <algorithm>
#include <set>

namespace racksim {

void Outlook::set_back_at(std::size_t link, Instant at) {
  back_at_[link] = at;
  known_.clear();
}

Instant Outlook::joined_at(NodeId from, NodeId to) const {
  auto known = known_.find(from);
  if (known == known_.end()) known = known_.emplace(from, search_from(from)).first;
  return known->second[to];
}

// Dijkstra's search, in which a path costs as much as its dearest link.
std::vector<Instant> Outlook::search_from(NodeId from) const {
  if (links_of_node_.empty()) {
    links_of_node_.resize(topology_.nodes.size());
    for (std::size_t link = 0; link < topology_.links.size(); ++link) {
      for (const NodeId end : {topology_.links[link].a, topology_.links[link].b})
        links_of_node_[end].push_back(link);
    }
  }
  std::vector<Instant> reached(topology_.nodes.size(), Instant::never());
  reached[from] = {};
  for (std::set<std::pair<Instant, NodeId>> open{{Instant{}, from}}; !open.empty();) {
    const auto [at, node] = open.extract(open.begin()).value();
    if (at > reached[node]) continue;
    for (const std::size_t link : links_of_node_[node]) {
      const NodeId next = topology_.links[link].a == node ? topology_.links[link].b : topology_.links[link].a;
      const auto planned = back_at_.find(link);
      const Instant then = planned == back_at_.end() ? at : std::max(at, planned->second);
      if (then >= reached[next]) continue;
      reached[next] = then;
      if (topology_.nodes[next].forwards) open.emplace(then, next);
    }
  }
  return reached;
}

}  // namespace racksim
