#include "sim/run/result.hpp"

#include <algorithm>

namespace racksim {

void WorkloadSummary::miss_slo() {
  for (ObjectiveVerdict& verdict : verdicts) verdict.met = false;
  if (slo_met) slo_met = false;
}

bool RunResult::missed_an_slo() const {
  return std::ranges::any_of(
      workloads, [](const WorkloadSummary& workload) { return !workload.slo_met.value_or(true); });
}

bool RunResult::is_extrapolated() const {
  return std::ranges::any_of(deployments, [](const DeploymentSummary& deployment) {
    return deployment.basis.calibration == Footing::extrapolated;
  });
}

MetricSummary summarise(const Series& series, std::optional<double> lifetimes) {
  MetricSummary summary{series.mean(), series.max()};
  for (std::size_t i = 0; i < reported_percentiles.size(); ++i) {
    const ReportedPercentile& percentile = reported_percentiles.at(i);
    summary.percentiles.at(i) = series.quantile(percentile.fraction);
    if (lifetimes && percentile.has_interval)
      summary.intervals.at(i) = series.interval(percentile.fraction, *lifetimes);
  }
  return summary;
}

}  // namespace racksim
