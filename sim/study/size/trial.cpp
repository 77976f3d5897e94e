#include "sim/study/size/trial.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

namespace racksim::sizing {

Standing standing_of(const RunResult& result) {
  Standing standing;
  const auto consider = [&](double ratio, std::string binding) {
    if (ratio <= standing.ratio && !standing.binding.empty()) return;
    standing.ratio = ratio;
    standing.binding = std::move(binding);
  };
  for (const WorkloadSummary& workload : result.workloads) {
    if (workload.overloaded) consider(HUGE_VAL, workload.name + ".overloaded");
    for (const auto& [objective, value_s, met] : workload.verdicts) {
      const double ratio = value_s.value_or(met ? 0 : HUGE_VAL) / objective.limit_s;
      if (std::isinf(ratio)) {
        consider(ratio, workload.name + (workload.offered > 0 ? ".lost" : ".no_requests"));
        continue;
      }
      consider(ratio, fmt::format("{}.{}.{}", workload.name,
                                  metric_names.at(static_cast<std::size_t>(objective.metric)),
                                  objective.percentile));
      if (objective.metric == Metric::latency) continue;
      double& part =
          objective.metric == Metric::ttft ? standing.first_token_ratio : standing.later_token_ratio;
      part = std::max(part, ratio);
    }
  }
  return standing;
}

const Standing& Trial::worst() const {
  const Standing* worst = &*std::ranges::max_element(standings, {}, &Standing::ratio);
  for (const Standing& standing : confirmations) {
    if (standing.ratio > worst->ratio) worst = &standing;
  }
  return *worst;
}

double Trial::cost(Cost which) const {
  if (which == Cost::watts) return result.power ? result.power->mean_w : NAN;
  if (which == Cost::dollars) return result.cost ? result.cost->usd_per_hour : NAN;
  return static_cast<double>(devices);
}

bool ranks_before(const Trial& one, const Trial& other, Cost cost) {
  const auto rank = [cost](const Trial& trial) {
    // In single precision, so that costs which differ only by rounding are equal.
    const auto value = static_cast<float>(trial.cost(cost));
    return std::tuple{std::isnan(value) ? HUGE_VALF : value, trial.devices, trial.worst().ratio};
  };
  return rank(one) < rank(other);
}

std::vector<std::size_t> pareto_front(const std::vector<const Trial*>& ranked) {
  std::vector<std::size_t> front;
  double lowest = HUGE_VAL;
  const auto winner = std::ranges::find_if(ranked, &Trial::meets);
  const std::int64_t most_devices = winner != ranked.end() ? 2 * (*winner)->devices : INT64_MAX;
  for (std::size_t index = 0; index < ranked.size(); ++index) {
    if (ranked[index]->worst().ratio >= lowest || ranked[index]->devices > most_devices) continue;
    lowest = ranked[index]->worst().ratio;
    front.push_back(index);
  }
  return front;
}

}  // namespace racksim::sizing
