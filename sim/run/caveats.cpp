#include "sim/run/caveats.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sim/core/text.hpp"

namespace racksim {

std::string why_unsteady(const Scenario& scenario) {
  if (!std::ranges::all_of(scenario.workloads, [](const WorkloadSpec& workload) {
        return is_steady(workload.source.arrivals);
      })) {
    return "its arrivals are not a steady process";
  }
  if (!scenario.faults.empty()) return "it has faults";
  const auto lasts = [&](const TrafficSpec& traffic) {
    return traffic.repeats() && traffic.start <= scenario.warmup_end && traffic.end == Instant::never();
  };
  return std::ranges::all_of(scenario.traffic, lasts) ? "" : "its traffic starts or stops during the run";
}

void add_warnings(RunResult& result) {
  for (const WorkloadSummary& workload : result.workloads) {
    const auto warn = [&](const std::string& problem) {
      result.warnings.push_back(fmt::format("workloads.{}: {}", workload.name, problem));
    };
    if (workload.offered == 0) warn("no request arrived after the warm-up, so it has no figures");
    if (workload.overloaded)
      warn(
          "overloaded: its queue was still growing when arrivals stopped, so its percentiles depend on the "
          "length of the run");
    std::int64_t too_long = 0;
    for (const auto& [reason, count] : workload.reasons)
      too_long += reason.starts_with("prompt_over_") || reason.starts_with("outgrew_") ? count : 0;
    if (too_long > 0)
      warn(fmt::format("{} did not fit the model's context or the KV cache", counted(too_long, "request")));
  }
}

}  // namespace racksim
