#include "models/fabric/sharing/messages.hpp"

#include <algorithm>
#include <utility>

#include "models/fabric/sharing/queueing_crowd.hpp"
#include "sim/core/prefetch.hpp"

namespace racksim {

PathId Messages::path(NodeId from, NodeId to, ClassId traffic_class) {
  const RouteId route = links_.router.find(from, to, FlowKey::of_path(traffic_class));
  const auto [entry, added] =
      id_of_path_.try_emplace({route, traffic_class}, static_cast<PathId>(paths_.size()));
  if (added) reroute(paths_.emplace_back(Path{route, traffic_class, route}));
  for (const Term& stripe : links_.router[route].stripes) on_a_path_[stripe.constraint] = true;
  return entry->second;
}

void Messages::reroute() {
  for (Path& path : paths_) reroute(path);
}

void Messages::reroute(Path& path) {
  const std::optional<RouteId> route = links_.router.usable(path.home, FlowKey::of_path(path.traffic_class));
  path.route = route;
  if (!route) return;
  if (*route >= tallies_.size()) tallies_.resize(std::size_t{*route} + 1);
  tallies_[*route].framing = links_.wires.framing(links_.router[*route]);
}

void Messages::add_holdups(Holdups& holdups) const {
  for (const Path& path : paths_) {
    const Route& home = links_.router[path.home];
    if (path.held_until == Instant::never()) {
      holdups.cut.emplace(home.from, home.to);
    } else if (path.held_until > links_.events.now()) {
      holdups.moving = true;
    }
  }
}

FabricTime Messages::send(PathId path, Bytes payload) {
  Path& way = paths_[static_cast<std::size_t>(path)];
  ClearPath& clear = way.clear;
  if (clear.revision != revision()) return work_out(way, payload);
  Tally& tally = tallies_[way.home];
  if (payload != clear.payload) clear.time_for(payload, tally.framing);
  tally.unbooked += payload;
  tally.unfilled += clear.unfilled;
  return {clear.time};
}

void Messages::expect(PathId path, Bytes payload) {
  Path& way = paths_[static_cast<std::size_t>(path)];
  if (way.clear.revision == revision()) way.clear.time_for(payload, tallies_[way.home].framing);
}

void Messages::prefetch(PathId path, int stage) const {
  const Path& way = paths_[static_cast<std::size_t>(path)];
  if (stage == 0) {
    prefetch_bytes(&way, sizeof(Path));
  } else if (way.home < tallies_.size()) {
    prefetch_bytes(&tallies_[way.home], sizeof(Tally));
  }
}

FabricTime Messages::work_out(Path& way, Bytes payload) {
  const Route& home = links_.router[way.home];
  if (!way.route) {
    const Instant now = links_.events.now();
    way.held_until = links_.outlook.joined_at(home.from, home.to);
    const Instant leaves = std::clamp(way.held_until, now, Instant::from_seconds(horizon_seconds));
    return {time_to_move(payload, home.healthy_rate) + home.latency, leaves - now};
  }
  const RouteId route_id = *way.route;
  const ClassId traffic_class = way.traffic_class;
  const Route& route = links_.router[route_id];
  Tally& tally = tallies_[route_id];
  const double unfilled = tally.framing.unfilled(payload);
  const Bytes bytes = tally.framing.padded(payload, unfilled);
  tally.unbooked += payload;
  tally.unfilled += unfilled;
  const Bandwidth alone_rate = std::min(route.alone_rate, home.healthy_rate);
  Bandwidth rate = alone_rate;
  bool has_company = false;
  for (const Term& stripe : route.stripes) {
    if (!load_.in_use(stripe.constraint)) continue;
    has_company = true;
    rate = std::min(rate, share_of(stripe, traffic_class, bytes));
  }
  const Duration healthy = time_to_move(bytes, home.healthy_rate);
  const Duration queued = has_company && !tally.framing.ideal
                              ? newcomer_wait(links_, queueing_, load_, route, traffic_class, bytes)
                              : Duration{};
  const Duration longer = std::max(Duration{}, route.latency - home.latency);
  if (remembers_ && !has_company && route_id == way.home && rate == home.healthy_rate)
    way.clear = {revision(), rate, home.latency, payload, unfilled, healthy + home.latency};
  if (rate == home.healthy_rate) return {healthy + home.latency, longer, queued};
  const Duration alone = time_to_move(bytes, alone_rate);
  return {healthy + home.latency, alone - healthy + longer, time_to_move(bytes, rate) - alone + queued};
}

Bandwidth Messages::share_of(const Term& stripe, ClassId traffic_class, Bytes bytes) {
  const Bandwidth share = load_.newcomer_share(stripe, traffic_class);
  if (share.value > 0) return share;
  const auto& [link, fraction] = stripe;
  const TransferBacklog ahead = backlog_of_(link);
  const Bandwidth capacity = links_.graph.links()[link].capacity;
  // What streams and demands use is never freed.
  const Bandwidth freed = std::max(capacity - load_.total(link) + ahead.rate, capacity * starved_share);
  if (bytes.value == 0) return freed;
  return Bandwidth{bytes.value / ((ahead.bytes + bytes * fraction) / freed)};
}

void Messages::book(LinkId link) {
  for (const RouteId route : links_.router.routes_over(link)) {
    if (route >= tallies_.size()) continue;
    Tally& tally = tallies_[route];
    links_.meter.book(links_.router[route].stripes, std::exchange(tally.unbooked, Bytes{}),
                      std::exchange(tally.unfilled, 0));
  }
}

void Messages::add_unbooked(LinkMeter& meter) const {
  for (RouteId route = 0; route < tallies_.size(); ++route) {
    meter.book(links_.router[route].stripes, tallies_[route].unbooked, tallies_[route].unfilled);
  }
}

}  // namespace racksim
