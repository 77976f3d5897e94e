// A transfer's route as links go down and come up, and the time that faults cost it: its waits for a path, a
// detour's latency, and what its bytes would have lost to slower links had they been alone.
#pragma once

#include <algorithm>
#include <optional>

#include "models/fabric/graph/routes.hpp"

namespace racksim {

struct Itinerary {
  RouteId home = 0;
  RouteId route = 0;  ///< The last that it took.
  Hashing hashing;
  ClassId traffic_class = 0;
  bool background = false;
  std::optional<Instant> cut_since;
  double fault_s = 0;

  Itinerary() = default;
  Itinerary(RouteFinder& router, const Transfer& transfer, std::uint64_t sequence, Instant now)
      : home{router.find(transfer, sequence)},
        route{home},
        hashing{hashing_of(transfer, sequence)},
        traffic_class{transfer.traffic_class},
        background{transfer.background} {
    take(router.usable(home, hashing), now);
  }

  [[nodiscard]] std::optional<RouteId> current() const {
    return cut_since ? std::nullopt : std::optional{route};
  }

  void take(std::optional<RouteId> next, Instant now) {
    fault_s += (now - cut_since.value_or(now)).seconds();
    cut_since = next ? std::nullopt : std::optional{now};
    route = next.value_or(route);
  }

  /// A detour is never faster than home, though it may be wider: the sender's engines are those it had.
  [[nodiscard]] Bandwidth cap(const RouteFinder& router, Bandwidth max_rate) const {
    const Bandwidth healthy = router[home].healthy_rate;
    return route != home && router[route].healthy_rate > healthy ? std::min(max_rate, healthy) : max_rate;
  }

  void add_moved(const RouteFinder& router, Bytes fresh, Bandwidth max_rate) {
    const Bandwidth healthy = router[home].healthy_rate;
    const Bandwidth alone = router[route].alone_rate;
    if (alone < healthy) fault_s += fresh / std::min(alone, max_rate) - fresh / std::min(healthy, max_rate);
  }

  void add_lost(const RouteFinder& router, Bytes lost, Bandwidth max_rate) {
    fault_s += lost / std::min(router[home].healthy_rate, max_rate);
  }

  /// What is sent at this rate and not yet acknowledged.
  [[nodiscard]] Bytes in_flight(const RouteFinder& router, Bandwidth rate) const {
    return Bytes{rate.value * 2 * router[route].latency.seconds()};
  }

  [[nodiscard]] FabricTime time_by_cause(const RouteFinder& router, Duration total, Duration healthy) const {
    const Duration unloaded = std::min(healthy, total);
    const Duration longer = std::max(Duration{}, router[route].latency - router[home].latency);
    const Duration fault =
        std::min(Duration::from_seconds(std::max(0.0, fault_s)) + longer, total - unloaded);
    return {unloaded, fault, total - unloaded - fault};
  }

  /// Of a transfer that will end.
  void add_to(Holdups& holdups, const RouteFinder& router, bool with_background) const {
    if (background && !with_background) return;
    if (cut_since) holdups.cut.emplace(router[home].from, router[home].to);
    holdups.moving = holdups.moving || !cut_since;
  }
};

}  // namespace racksim
