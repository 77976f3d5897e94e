#include "sim/study/slo_verdict.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace racksim {

SloVerdict slo_verdict(const RunResult& result, double overload_ratio) {
  SloVerdict verdict;
  const auto consider = [&](double ratio, std::string binding) {
    if (ratio <= verdict.ratio && !verdict.binding.empty()) return;
    verdict.ratio = ratio;
    verdict.binding = std::move(binding);
  };
  for (const WorkloadSummary& workload : result.workloads) {
    if (workload.overloaded) consider(overload_ratio, workload.name + ".overloaded");
    for (const ObjectiveVerdict& each : workload.verdicts) {
      const Objective& objective = each.objective;
      const double ratio = each.ratio();
      verdict.loss_ratio = std::max(verdict.loss_ratio, workload.loss_ratio(objective));
      if (std::isinf(ratio)) {
        consider(ratio, workload.name + (workload.offered > 0 ? ".lost" : ".no_requests"));
        continue;
      }
      consider(ratio, fmt::format("{}.{}.{}", workload.name,
                                  metric_names.at(static_cast<std::size_t>(objective.metric)),
                                  objective.percentile));
      if (objective.metric == Metric::latency || objective.metric == Metric::session) continue;
      double& part = objective.metric == Metric::ttft ? verdict.ttft_ratio : verdict.itl_ratio;
      part = std::max(part, ratio);
    }
  }
  return verdict;
}

}  // namespace racksim
