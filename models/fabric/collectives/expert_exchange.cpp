#include "models/fabric/collectives/expert_exchange.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "models/fabric/collectives/patterns.hpp"

namespace racksim {
namespace {

/// The chance that a token chooses any of that share of the experts.
double chance_of_any(const ExpertRouting& routing, double share) {
  if (routing.balanced) return std::min(1.0, routing.topk * share);
  double none = 1;
  for (int choice = 0; choice < routing.topk; ++choice)
    none *= std::max(0.0, 1 - routing.experts * share / (routing.experts - choice));
  return 1 - none;
}

/// The mean of the largest of so many standard normal values, by Blom's formula with Tukey's lambda for the
/// quantile.
double expected_largest(double count) {
  constexpr double tukey_scale = 4.91;
  constexpr double tukey_shape = 0.14;
  const double level = (count - std::numbers::pi / 8) / (count - std::numbers::pi / 4 + 1);
  return tukey_scale * (std::pow(level, tukey_shape) - std::pow(1 - level, tukey_shape));
}

/// Who sends what to whom, for one token from every rank.
class TokenTraffic {
 public:
  TokenTraffic(TokenCopies copies, CollectiveTask task, const ExpertRouting& routing)
      : copies_{copies}, task_{std::move(task)}, routing_{routing}, ranks_{real(task_.ranks.size())} {}

  [[nodiscard]] bool forwards() const { return copies_ == TokenCopies::domain && task_.domains.size() > 1; }

  [[nodiscard]] Pattern pattern(double skew) {
    const double busiest = std::min(1.0, skew / ranks_);
    const double sent = ranks_ * to_rank(1 / ranks_);
    task_.skew = to_rank(busiest) / to_rank(1 / ranks_);
    const auto into_domain = [&](const Domain& domain) {
      const double others = real(domain.ranks.size()) * (1 - busiest) / (ranks_ - 1);
      const double extra = &domain == task_.domains.data() ? busiest - (1 - busiest) / (ranks_ - 1) : 0;
      return chance_of_any(routing_, others + extra) / sent;
    };
    Pattern pattern =
        forwards() ? forwarded_exchange(task_, into_domain) : pattern_of(CollectiveAlgorithm::direct, task_);
    for (Exchange* level : {&pattern.within, &pattern.between}) {
      for (Leg& leg : level->legs) leg.share *= sent;
    }
    return pattern;
  }

  /// The copies into a port are a sum of independent draws, so their spread falls as the root of the tokens.
  [[nodiscard]] double chance(const std::vector<Leg>& legs, bool by_domain) const {
    double arriving = 0;
    for (const Leg& leg : legs) arriving += leg.to == task_.ranks.front() ? leg.share : 0;
    if (routing_.balanced || arriving == 0) return 0;
    const double share = (by_domain ? real(task_.domains.front().ranks.size()) : 1) / ranks_;
    const double each = copies_ == TokenCopies::expert ? share : chance_of_any(routing_, share);
    return expected_largest(ranks_) * std::sqrt((1 - each) / arriving);
  }

 private:
  /// Of one token, to a rank that has that share of the choices.
  [[nodiscard]] double to_rank(double share) const {
    return copies_ == TokenCopies::expert ? routing_.topk * share : chance_of_any(routing_, share);
  }

  TokenCopies copies_;
  CollectiveTask task_;
  ExpertRouting routing_;
  double ranks_;
};

std::vector<Leg> all_legs(const Pattern& pattern) {
  std::vector<Leg> legs = pattern.within.legs;
  legs.insert(legs.end(), pattern.between.legs.begin(), pattern.between.legs.end());
  return legs;
}

}  // namespace

ExpertExchange::ExpertExchange(Fabric& fabric, const Topology& topology, TokenCopies copies,
                               std::span<const NodeId> ranks, const ExpertRouting& routing,
                               const CollectiveOptions& options)
    : ranks_{real(ranks.size())} {
  CollectiveTask task{CollectiveOp::all_to_all, ranks, domains_of(topology, options.wiring, ranks)};
  domains_ = task.domains.size();
  if (copies == TokenCopies::all) {
    for (const CollectiveOp op : {CollectiveOp::all_gather, CollectiveOp::reduce_scatter})
      gathers_.push_back(Collective::plan(fabric, topology, op, ranks, options));
    legs_ = gathers_.front().legs();
    return;
  }
  TokenTraffic traffic{copies, std::move(task), routing};
  const Pattern even = traffic.pattern(1);
  const Pattern skewed = routing.skew > 1 ? traffic.pattern(routing.skew) : even;
  const auto level_of = [&](const std::vector<Leg>& plain, const std::vector<Leg>& uneven, double chance) {
    if (plain.empty()) return Level{};
    const PatternCost cost = fabric.healthy_cost(plain);
    latency_s_ = cost.latency.seconds() + (traffic.forwards() ? latency_s_ : 0);
    return Level{Bytes{1} / cost.rate, routing.skew > 1 ? cost.rate / fabric.healthy_cost(uneven).rate : 1,
                 chance};
  };
  legs_ = all_legs(skewed);
  all_ = within_ = level_of(even.within.legs, skewed.within.legs, traffic.chance(even.within.legs, false));
  if (domains_ == 1) return;
  all_ = level_of(all_legs(even), legs_, traffic.chance(even.between.legs, traffic.forwards()));
  crossings_ = traffic.forwards() ? 2 : 1;
}

// A rank sends its own tokens, and receives its share of everyone's.
double ExpertExchange::Level::seconds(const ExchangeLoad& load) const {
  const double excess = std::hypot((skew - 1) * load.mean_tokens, chance * std::sqrt(load.mean_tokens));
  return seconds_per_byte * load.token().value * std::max(load.tokens, load.mean_tokens + excess);
}

CollectiveTime ExpertExchange::time(const ExchangeLibrary& library, ExchangePhase phase,
                                    const ExchangeLoad& load) const {
  if (!gathers_.empty())
    return gathers_[static_cast<std::size_t>(phase)].time(load.token() * (load.mean_tokens * ranks_));
  const PhaseCosts& costs = library.of(phase);
  const double wire_s = all_.seconds(load);
  if (domains_ == 1)
    return {costs.overhead_s + latency_s_ + wire_s * (1 / costs.efficiency - 1), wire_s, crossings_};
  const double moving_s =
      std::max(within_.seconds(load) / costs.efficiency, wire_s / costs.network_efficiency);
  return {costs.network_overhead_s + latency_s_ + moving_s - wire_s, wire_s, crossings_};
}

bool ExpertExchange::times_as(const ExpertExchange& other) const {
  return domains_ == other.domains_ && within_ == other.within_ && all_ == other.all_ &&
         latency_s_ == other.latency_s_ &&
         std::ranges::equal(gathers_, other.gathers_, &Collective::times_as);
}

}  // namespace racksim
