#include "models/fabric/sharing/convoy_route.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "models/fabric/sharing/queueing.hpp"

namespace racksim {
namespace {

struct LinkUse {
  double weight = 0;
  int transfers = 0;
  bool forwards = false;  ///< Some came by another link.
};

}  // namespace

std::optional<ConvoyRoute> ConvoyRoute::of(SharedLinks& links, const Convoy& convoy,
                                           const std::function<bool(LinkId)>& has_others) {
  const std::vector<Link>& graph_links = links.graph.links();
  if (links.graph.any_hashed() || links.graph.any_down() || links.solver.classes() > 1) return std::nullopt;
  ConvoyRoute common{.rate = Bandwidth{unlimited}};
  std::set<RouteId> routes;
  std::map<LinkId, LinkUse> uses;
  for (std::size_t index = 0; index < convoy.size(); ++index) {
    const RouteId id = links.router.find(convoy.transfer(index), 0);
    const Route& route = links.router[id];
    if (route.stripes.empty() || !routes.insert(id).second) return std::nullopt;
    const Framing framing = links.wires.framing(route);
    if (index > 0 && (route.healthy_rate != common.healthy_rate || route.latency != common.latency ||
                      framing != common.framing))
      return std::nullopt;
    common.healthy_rate = route.healthy_rate;
    common.latency = route.latency;
    common.framing = framing;
    for (const auto& [link, fraction] : route.stripes) {
      const Wire& wire = links.wires[link];
      if (has_others(link) || wire.shared_input || graph_links[link].capacity != graph_links[link].healthy)
        return std::nullopt;
      common.least_bytes =
          std::max({common.least_bytes, wire.buffer / fraction, wire.packet * Queueing::small_packets});
      LinkUse& use = uses[link];
      use = {use.weight + fraction, use.transfers + 1,
             use.forwards || graph_links[link].from != graph_links[route.stripes.front().constraint].from};
    }
  }
  const auto rate_on = [&](LinkId link) { return graph_links[link].capacity / uses.at(link).weight; };
  for (const auto& [link, use] : uses) common.rate = std::min(common.rate, rate_on(link));
  constexpr double rounding = 1e-14;
  for (const RouteId id : routes) {
    if (rate_on(links.router[id].stripes.front().constraint) > common.rate * (1 + rounding))
      return std::nullopt;
  }
  for (const auto& [link, use] : uses) {
    common.terms.push_back({link, use.weight});
    if (use.forwards && use.transfers > 1 && !links.wires[link].ideal())
      common.waiting.push_back(
          {link, Queueing::waits_a_second(links.wires[link], use.weight * common.rate.value, use.transfers)});
  }
  return common;
}

}  // namespace racksim
