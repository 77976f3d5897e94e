#include "sim/study/frontier/forecast.hpp"

#include <algorithm>
#include <tuple>

namespace racksim::frontier {
namespace {

Standing by_step_costs(const Candidate& candidate, const Load& load, const Slo& slo) {
  const Pace& pace = candidate.pace;
  Standing standing{1 / pace.tpot_s, pace.requests_per_s / real(candidate.devices)};
  for (const Objective& objective : slo.objectives) {
    double& worst = objective.metric == Metric::ttft ? standing.ttft_ratio : standing.other_ratio;
    worst = std::max(worst, pace.ratio_to(objective, load));
  }
  return standing;
}

auto shape_of(const Pool& pool) {
  return std::tie(pool.tensor, pool.data, pool.pipeline, pool.expert, pool.overlap);
}

/// Infinite for another shape, of which nothing is assumed, so that every promising shape gets a run.
double unlikeness(const Candidate& one, const Candidate& other) {
  const Layout& own = one.setting.layout;
  const Layout& others = other.setting.layout;
  if (own.size() != others.size() || shape_of(own.back()) != shape_of(others.back())) return HUGE_VAL;
  const auto apart = [](double a, double b) { return std::abs(std::log(a / b)); };
  const auto prefill_load = [](const Candidate& each) {
    const Pool& first = each.setting.layout.front();
    return each.pace.requests_per_s / real(first.replicas * first.width());
  };
  return apart(real(one.batch), real(other.batch)) +
         (own.size() > 1 ? 4 * apart(prefill_load(one), prefill_load(other)) : 0) +
         (own.back().draft != others.back().draft ? 0.5 : 0) +
         (own.front().max_tokens != others.front().max_tokens ? 0.5 : 0) +
         (shape_of(own.front()) != shape_of(others.front()) ? 1 : 0);
}

}  // namespace

Standing forecast(const Candidate& candidate, const Load& load, const Slo& slo,
                  const std::vector<Point>& simulated) {
  Standing standing = by_step_costs(candidate, load, slo);
  const auto distance = [&](const Point& point) { return unlikeness(candidate, point.candidate); };
  const auto likest = std::ranges::min_element(simulated, {}, distance);
  const double apart = likest != simulated.end() ? distance(*likest) : HUGE_VAL;
  // Tails carry over poorly, so a near miss of an unlike setting rules nothing out.
  constexpr double most_doubt = 0.5;
  standing.ttft_ratio /= 1 + most_doubt * std::min(1.0, apart);
  if (std::isinf(apart)) return standing;
  const Standing expected = by_step_costs(likest->candidate, load, slo);
  // Bad news fades with the distance, or one poor setting would rule its whole shape out.
  const double weight = 1 / (1 + apart / 2);
  for (double Standing::* figure : {&Standing::speed, &Standing::per_device}) {
    const double error = likest->standing.*figure / expected.*figure;
    standing.*figure *= error < 1 ? std::pow(error, weight) : error;
  }
  for (double Standing::* figure : {&Standing::ttft_ratio, &Standing::other_ratio}) {
    const double error = likest->standing.*figure / expected.*figure;
    standing.*figure = expected.*figure > 0 ? standing.*figure * (error > 1 ? std::pow(error, weight) : error)
                                            : likest->standing.*figure;
  }
  return standing;
}

}  // namespace racksim::frontier
