#include "models/fabric/messages.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

PathId Messages::path(NodeId from, NodeId to) {
  const RouteId route = links_.router.find(from, to);
  if (route >= unbooked_.size()) unbooked_.resize(std::size_t{route} + 1);
  return PathId{route};
}

FabricTime Messages::send(PathId path, Bytes bytes) {
  const Route& route = links_.router[static_cast<RouteId>(path)];
  unbooked_[static_cast<RouteId>(path)] += bytes;
  const Bandwidth alone_rate = std::min(route.alone_rate, route.healthy_rate);
  Bandwidth rate = alone_rate;
  for (const Term& stripe : route.stripes) {
    const LinkId link = stripe.constraint;
    if (!links_.solver.members(link).empty() || demands_.any_on(link))
      rate = std::min(rate, share_of(stripe));
  }
  const Duration healthy = time_to_move(bytes, route.healthy_rate);
  if (rate == route.healthy_rate) return {healthy + route.latency};
  const Duration alone = time_to_move(bytes, alone_rate);
  return {healthy + route.latency, alone - healthy, time_to_move(bytes, rate) - alone};
}

Bandwidth Messages::share_of(const Term& stripe) {
  const auto& [link, fraction] = stripe;
  contention_.reset(links_.graph.links()[link].capacity.value, fraction);
  for (const FairShare::Member& member : links_.solver.members(link)) {
    contention_.add_steady(member.weight, links_.solver.level_beyond(member.variable, link));
  }
  demands_.add_lone_users(link, contention_);
  return Bandwidth{contention_.level()};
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
