#include "models/fabric/collective.hpp"

#include <algorithm>
#include <utility>

namespace racksim {
namespace {

/// One way to do a collective: `phases` rounds, in each of which all its legs run at once.
struct Algorithm {
  int phases = 0;
  std::vector<Leg> legs;  ///< Their shares cover all the phases.
};

/// Each rank passes 1/n of the buffer to the next, n - 1 times to reduce and n - 1 times to gather.
Algorithm ring_all_reduce(std::span<const NodeId> ranks) {
  Algorithm ring{.phases = 2 * (static_cast<int>(ranks.size()) - 1)};
  const double share = ring.phases / static_cast<double>(ranks.size());
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    ring.legs.push_back({ranks[rank], ranks[(rank + 1) % ranks.size()], share});
  }
  return ring;
}

/// Each rank sends 1/n of the buffer to every other, once to reduce and once to gather.
Algorithm direct_all_reduce(std::span<const NodeId> ranks) {
  Algorithm direct{.phases = 2};
  const double share = direct.phases / static_cast<double>(ranks.size());
  for (const NodeId from : ranks) {
    for (const NodeId to : ranks) {
      if (from != to) direct.legs.push_back({from, to, share});
    }
  }
  return direct;
}

}  // namespace

Collective Collective::all_reduce(Fabric& fabric, std::span<const NodeId> ranks) {
  Collective collective;
  if (ranks.size() < 2) return collective;
  // The ring first: where both are as fast for large buffers, it is the one with fewer flows.
  for (const auto plan : {ring_all_reduce, direct_all_reduce}) {
    Algorithm algorithm = plan(ranks);
    collective.consider(fabric, algorithm.phases, std::move(algorithm.legs));
  }
  return collective;
}

void Collective::consider(Fabric& fabric, int phases, std::vector<Leg> legs) {
  constexpr double rounding = 1e-9;
  const PatternCost cost = fabric.healthy_cost(legs);
  const Line line{(cost.latency * phases).seconds(), Bytes{1} / cost.rate};
  const bool best_for_large = std::ranges::all_of(lines_, [&](const Line& other) {
    return line.seconds_per_byte < other.seconds_per_byte * (1 - rounding);
  });
  if (best_for_large) legs_ = std::move(legs);
  lines_.push_back(line);
}

}  // namespace racksim
