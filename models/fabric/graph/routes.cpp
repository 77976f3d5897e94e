#include "models/fabric/graph/routes.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/core/mapped.hpp"

namespace racksim {

void StripeSum::add(std::span<const Term> stripes, double share) {
  for (const auto& [link, fraction] : stripes) {
    std::size_t& position = position_[link];
    if (position >= sum_.size() || sum_[position].constraint != link) {
      position = sum_.size();
      sum_.push_back({link, 0});
    }
    sum_[position].coefficient += share * fraction;
  }
}

Hashing hashing_of(const Transfer& transfer, std::uint64_t sequence) {
  if (transfer.crowd) return std::nullopt;
  return transfer.adapter ? FlowKey::of_leg(*transfer.adapter) : FlowKey::of_transfer(sequence);
}

RouteFinder::RouteFinder(const Graph& graph, std::uint64_t seed)
    : graph_{graph},
      search_{graph},
      ecmp_{graph, seed},
      routes_over_(graph.links().size()),
      waypoints_(graph.vertices().size()),
      pattern_{graph.links().size()} {}

std::optional<NodeId> RouteFinder::nearest(NodeKind kind, NodeId node) {
  const std::optional<VertexId> found = search_.nearest(kind, graph_.vertex_of(node));
  if (!found) return std::nullopt;
  return graph_.vertices()[*found].node;
}

RouteId RouteFinder::find(NodeId from, NodeId to, FlowKey key) {
  const std::uint64_t pair = (std::uint64_t{from} << 32U) | to;
  if (const auto known = route_of_pair_.find(pair); known != route_of_pair_.end()) return known->second;

  search_connected(from, to);
  if (ecmp_.applies_to(hops_)) return find_hashed(from, to, key);
  return route_of_pair_[pair] = add_route(from, to);
}

RouteId RouteFinder::find(const Transfer& transfer, std::uint64_t sequence) {
  const Hashing key = hashing_of(transfer, sequence);
  return key ? find(transfer.from, transfer.to, *key) : find_spread(transfer.from, transfer.to);
}

std::uint32_t RouteFinder::adapters(NodeId from, NodeId to) {
  search_connected(from, to);
  return ecmp_.applies_to(hops_) ? ecmp_.adapters(hops_) : 1;
}

RouteId RouteFinder::find_spread(NodeId from, NodeId to) {
  const auto [entry, added] = spread_route_of_pair_.try_emplace({from, to});
  if (added) {
    search_connected(from, to);
    ecmp_.unbundle(hops_);
    entry->second = add_route(from, to);
  }
  return entry->second;
}

RouteId RouteFinder::find_hashed(NodeId from, NodeId to, FlowKey key) {
  all_paths_.swap(hops_);
  ecmp_.choose(all_paths_, key, hops_);
  return route_of_hops(from, to);
}

RouteId RouteFinder::route_of_hops(NodeId from, NodeId to) {
  const auto [entry, added] = route_of_links_.try_emplace(mapped(hops_, &Hop::link));
  if (added) entry->second = add_route(from, to);
  return entry->second;
}

RouteId RouteFinder::add_route(NodeId from, NodeId to) {
  Route route{.from = from, .to = to, .latency = latency_of_hops()};
  stripe_hops(&Link::healthy, route.stripes);
  route.healthy_rate = full_rate(route.stripes, &Link::healthy);
  route.alone_rate = route.healthy_rate;
  stripe_route(route);

  const auto id = static_cast<RouteId>(routes_.size());
  for (const Hop& hop : hops_) routes_over_[hop.link].push_back(id);
  routes_.push_back(std::move(route));
  hops_of_route_.push_back(hops_);
  return id;
}

void RouteFinder::restripe(LinkId link) {
  for (const RouteId id : routes_over_[link]) {
    hops_ = hops_of_route_[id];
    stripe_route(routes_[id]);
  }
}

void RouteFinder::stripe_route(Route& route) {
  route.broken = any_hop_down();
  if (route.broken) return;
  stripe_hops(&Link::capacity, route.stripes);
  route.alone_rate = alone_rate(route.stripes);
}

bool RouteFinder::any_hop_down() const {
  return graph_.any_down() &&
         std::ranges::any_of(hops_, [this](const Hop& hop) { return graph_.links()[hop.link].down(); });
}

void RouteFinder::forget_detours() {
  search_up_.reset();
  detour_of_home_.clear();
}

std::optional<RouteId> RouteFinder::find_detour(RouteId home, Hashing hashing) {
  if (const auto known = detour_of_home_.find(home); known != detour_of_home_.end()) return known->second;
  const NodeId from = routes_[home].from;
  const NodeId to = routes_[home].to;
  if (!search_detour(from, to, hashing)) return detour_of_home_[home] = std::nullopt;
  const RouteId detour = route_of_hops(from, to);
  if (!graph_.any_hashed()) detour_of_home_[home] = detour;
  return detour;
}

bool RouteFinder::search_detour(NodeId from, NodeId to, Hashing hashing) {
  if (!search(from, to, search_up_ ? *search_up_ : search_up_.emplace(graph_, true))) return false;
  if (!hashing) {
    ecmp_.unbundle(hops_);
    std::erase_if(hops_, [this](const Hop& hop) { return graph_.links()[hop.link].down(); });
  } else if (ecmp_.applies_to(hops_)) {
    std::vector<Hop> paths;
    paths.swap(hops_);
    ecmp_.choose(paths, *hashing, hops_, true);
  }
  return true;
}

PatternCost RouteFinder::healthy_cost(std::span<const Leg> legs) {
  const Spread healthy = sum_legs(legs, &Link::healthy);
  return {healthy.latency, full_rate(healthy.terms, &Link::healthy)};
}

Spread RouteFinder::spread(std::span<const Leg> legs) { return sum_legs(legs, &Link::capacity); }

Spread RouteFinder::sum_legs(std::span<const Leg> legs, Capacity capacity) {
  Spread sum;
  const auto add_flow = [&](const Leg& leg, double share, Hashing hashing) {
    if (capacity == &Link::capacity && any_hop_down()) {
      sum.detoured = true;
      if (!search_detour(leg.from, leg.to, hashing)) sum.cut = leg;
    }
    if (sum.cut) return;
    sum.latency = std::max(sum.latency, latency_of_hops());
    stripe_hops(capacity, stripes_);
    pattern_.add(stripes_, share);
  };
  pattern_.clear();
  for (const Leg& leg : legs) {
    search_connected(leg.from, leg.to);
    if (leg.crowd) ecmp_.unbundle(hops_);
    if (leg.crowd || !ecmp_.applies_to(hops_)) {
      add_flow(leg, leg.share, leg.crowd ? std::nullopt : Hashing{FlowKey::of_leg(0)});
      continue;
    }
    all_paths_.swap(hops_);
    const std::uint32_t adapters = ecmp_.adapters(all_paths_);
    for (std::uint32_t adapter = 0; adapter < adapters; ++adapter) {
      ecmp_.choose(all_paths_, FlowKey::of_leg(adapter), hops_);
      add_flow(leg, leg.share / adapters, FlowKey::of_leg(adapter));
    }
  }
  sum.terms = pattern_.terms();
  return sum;
}

bool RouteFinder::search(NodeId from, NodeId to, KnownPaths& paths) {
  const VertexId source = graph_.own_vertex_of(from);
  const VertexId target = graph_.own_vertex_of(to);
  hops_.clear();
  if (source == target) return true;
  const auto by = [&](TierSet tiers) { return paths.shortest_paths(source, target, tiers, hops_); };
  const bool accelerators = graph_.vertices()[source].kind == NodeKind::accelerator &&
                            graph_.vertices()[target].kind == NodeKind::accelerator;
  return (accelerators && (by({Tier::scale_up}) || by({Tier::scale_up, Tier::scale_out}))) ||
         by(TierSet::all());
}

void RouteFinder::search_connected(NodeId from, NodeId to) {
  ensure(search(from, to, search_), "the ends of traffic are connected");
}

Duration RouteFinder::latency_of_hops() {
  if (hops_.empty()) return {};
  const std::vector<Link>& links = graph_.links();
  for (const Hop& hop : hops_) waypoints_[links[hop.link].to].reached = {};
  for (const Hop& hop : hops_) {
    const Link& link = links[hop.link];
    const Duration leaves =
        hop.depth == 0 ? Duration{} : waypoints_[link.from].reached + graph_.vertices()[link.from].latency;
    waypoints_[link.to].reached = std::max(waypoints_[link.to].reached, leaves + link.latency);
  }
  return waypoints_[links[hops_.back().link].to].reached;
}

void RouteFinder::stripe_hops(Capacity capacity, std::vector<Term>& stripes) {
  stripe_paths(capacity, stripes);
  if (hops_.empty()) return;
  const std::vector<Link>& links = graph_.links();
  if (const auto memory = graph_.vertices()[links[hops_.front().link].from].memory)
    stripes.insert(stripes.begin(), {*memory, 1});
  if (const auto memory = graph_.vertices()[links[hops_.back().link].to].memory)
    stripes.push_back({*memory, 1});
}

void RouteFinder::stripe_paths(Capacity capacity, std::vector<Term>& stripes) {
  const std::vector<Link>& links = graph_.links();
  stripes.resize(hops_.size());
  if (hops_.empty() || hops_.back().depth + 1 == hops_.size()) {  // One path, which carries everything.
    std::ranges::transform(hops_, stripes.begin(), [](const Hop& hop) { return Term{hop.link, 1}; });
    return;
  }
  for (const Hop& hop : hops_) waypoints_[links[hop.link].from] = {.through = hop.depth == 0 ? 1.0 : 0.0};
  weigh_hops(capacity, stripes);
  for (auto& [link, weight] : stripes) {
    const Waypoint& start = waypoints_[links[link].from];
    weight = start.through * (weight / start.width);
    waypoints_[links[link].to].through += weight;
  }
}

// From the target backward, weighs each link by the least of its capacity and the width beyond it. It counts
// twins one by one, so that merging them changes no fraction.
void RouteFinder::weigh_hops(Capacity capacity, std::vector<Term>& stripes) {
  const std::vector<Link>& links = graph_.links();
  for (std::size_t end = hops_.size(); end > 0;) {
    const VertexId next = links[hops_[end - 1].link].to;
    // What lies beyond a node that every path crosses cannot favour one way to it over another.
    bool all_cross_next = graph_.vertices()[next].twins == 1;
    std::size_t begin = end;
    for (; begin > 0 && hops_[begin - 1].depth == hops_[end - 1].depth; --begin) {
      all_cross_next = all_cross_next && links[hops_[begin - 1].link].to == next;
    }
    for (std::size_t index = begin; index < end; ++index) {
      const Link& link = links[hops_[index].link];
      double weight = (link.*capacity).value / graph_.vertices()[link.from].twins;
      if (!all_cross_next)
        weight = std::min(weight, waypoints_[link.to].width * graph_.vertices()[link.to].twins);
      stripes[index] = {hops_[index].link, weight};
      waypoints_[link.from].width += weight;
    }
    end = begin;
  }
}

Bandwidth RouteFinder::full_rate(std::span<const Term> stripes, Capacity capacity) const {
  Bandwidth rate{unlimited};
  for (const auto& [link, fraction] : stripes)
    rate = std::min(rate, graph_.links()[link].*capacity / fraction);
  return rate;
}

}  // namespace racksim
