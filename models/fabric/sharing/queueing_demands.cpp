// What other traffic's queues and load are to a standing demand.
#include <algorithm>

#include "models/fabric/sharing/demands.hpp"

namespace racksim {
namespace {

/// Of a pattern with more legs, only so many are followed, evenly spaced.
constexpr std::size_t most_legs = 8191;

}  // namespace

Crowd Demands::crowd_on(LinkId link, Index index) const {
  const ClassShare& solver = links_.solver;
  const ClassId own_class = demands_[index].traffic_class;
  Crowd crowd;
  for (ClassId traffic_class = 0; traffic_class < solver.classes(); ++traffic_class) {
    for (const FairShare::Member& member : solver.members(link, traffic_class)) {
      if (solver.owner(member.variable) == standing_owner) continue;
      crowd.add(links_.is_lower(traffic_class, own_class), member.weight * solver.rate(member.variable),
                solver.count(member.variable));
    }
  }
  for (const User& user : on_link_[link].users) {
    const Demand& rival = demands_[user.demand];
    if (user.demand == index || !rival.active()) continue;
    crowd.add(links_.is_lower(rival.traffic_class, own_class), user.weight * rival.average_rate(), 1);
  }
  return crowd;
}

Slowdown Demands::with_queues(Index index, double extra) const {
  const Demand& demand = demands_[index];
  Slowdown slowdown = demand.slowdown(extra);
  if (demand.company == 0) return slowdown;
  // Until the links are shared anew, nobody has noticed this tick's transfers.
  const bool knows_contested = links_.solver.solved();
  const std::size_t count = knows_contested ? demand.contested.size() : demand.terms.size();
  const auto link_at = [&](std::size_t each) {
    return demand.terms[knows_contested ? demand.contested[each] : each].constraint;
  };
  bool waits = false;
  for (std::size_t each = 0; each < count; ++each) {
    const LinkId link = link_at(each);
    if (on_link_[link].users.size() == 1 && !carries_transfers(link)) continue;
    const Crowd crowd = crowd_on(link, index);
    const double load = (crowd.ahead + crowd.behind) / links_.graph.links()[link].capacity.value;
    slowdown.others_load = std::max(slowdown.others_load, std::min(load, 1.0));
    turns_s_[link] = links_.wires[link].ideal() ? 0 : Queueing::turn_s(links_.wires[link], crowd);
    waits = waits || turns_s_[link] > 0;
  }
  if (!waits) return slowdown;
  slowdown.queueing_s = slowest_wait_s(demand);
  for (std::size_t each = 0; each < count; ++each) turns_s_[link_at(each)] = 0;
  return slowdown;
}

double Demands::slowest_wait_s(const Demand& demand) const {
  if (demand.routes.empty()) {
    const std::size_t followed = std::min(demand.legs.size(), most_legs);
    demand.routes.reserve(followed);
    for (std::size_t each = 0; each < followed; ++each) {
      const Leg& leg = demand.legs[each * demand.legs.size() / followed];
      const FlowKey key = FlowKey::of_leg(0);
      if (const auto route = links_.router.usable(links_.router.find(leg.from, leg.to, key), key))
        demand.routes.push_back(*route);
    }
  }
  double slowest_s = 0;
  for (const RouteId id : demand.routes) {
    const Route& route = links_.router[id];
    double wait_s = 0;
    for (const auto& [link, fraction] : route.stripes) {
      if (turns_s_[link] == 0) continue;
      wait_s += fraction * (turns_s_[link] + queueing_.peak_backlog_s(link, demand.traffic_class, route.to));
    }
    slowest_s = std::max(slowest_s, wait_s);
  }
  return slowest_s;
}

}  // namespace racksim
