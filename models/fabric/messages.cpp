#include "models/fabric/messages.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

PathId Messages::path(NodeId from, NodeId to, ClassId traffic_class) {
  const RouteId route = links_.router.find(from, to, FlowKey::of_path(traffic_class));
  if (route >= unbooked_.size()) unbooked_.resize(std::size_t{route} + 1);
  const auto [entry, added] =
      id_of_path_.try_emplace({route, traffic_class}, static_cast<PathId>(paths_.size()));
  if (added) paths_.push_back(entry->first);
  return entry->second;
}

FabricTime Messages::send(PathId path, Bytes bytes) {
  const auto [route_id, traffic_class] = paths_[static_cast<std::size_t>(path)];
  const Route& route = links_.router[route_id];
  unbooked_[route_id] += bytes;
  const Bandwidth alone_rate = std::min(route.alone_rate, route.healthy_rate);
  Bandwidth rate = alone_rate;
  for (const Term& stripe : route.stripes) {
    if (load_.in_use(stripe.constraint)) rate = std::min(rate, share_of(stripe, traffic_class, bytes));
  }
  const Duration healthy = time_to_move(bytes, route.healthy_rate);
  if (rate == route.healthy_rate) return {healthy + route.latency};
  const Duration alone = time_to_move(bytes, alone_rate);
  return {healthy + route.latency, alone - healthy, time_to_move(bytes, rate) - alone};
}

Bandwidth Messages::share_of(const Term& stripe, ClassId traffic_class, Bytes bytes) {
  const Bandwidth share = load_.newcomer_share(stripe, traffic_class);
  if (share.value > 0) return share;
  const auto& [link, fraction] = stripe;
  const Transfers::Backlog ahead = transfers_.backlog(link);
  const Bandwidth capacity = links_.graph.links()[link].capacity;
  // What streams and demands use is never freed.
  const Bandwidth freed = std::max(capacity - load_.total(link) + ahead.rate, capacity * starved_share);
  if (bytes.value == 0) return freed;
  return Bandwidth{bytes.value / ((ahead.bytes + bytes * fraction) / freed)};
}

void Messages::book(LinkId link) {
  for (const RouteId route : links_.router.routes_over(link)) {
    if (route >= unbooked_.size()) continue;
    links_.meter.book(links_.router[route].stripes, std::exchange(unbooked_[route], Bytes{}));
  }
}

void Messages::add_unbooked(LinkMeter& meter) const {
  for (RouteId route = 0; route < unbooked_.size(); ++route) {
    meter.book(links_.router[route].stripes, unbooked_[route]);
  }
}

}  // namespace racksim
