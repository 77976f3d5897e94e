#include "sim/study/explain/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/core.h>

#include "sim/run/measuring/usage.hpp"
#include "sim/stats/mean_interval.hpp"

namespace racksim::explain {
namespace {

/// Much smaller steps leave most batches of a lightly loaded replica as they were, and so miss the noise.
constexpr double placebo_step = 0.0005;

/// A placebo may leave the batches as they were where a larger change would not.
constexpr double least_noise = 0.02;

double log_p99(const Score& score) {
  return std::log(std::max(1 / ticks_per_second, score.p99_s.value_or(horizon_seconds)));
}

double band(const std::vector<double>& values) {
  return student_t(0.99, placebo_runs) * std::numbers::sqrt2 * std::sqrt(variance_of(values));
}

}  // namespace

double Score::slower_than(const Score& other) const { return log_p99(*this) - log_p99(other); }

Score score_of(const RunResult& result, const Question& question) {
  const WorkloadSummary& workload = result.workloads.at(question.workload);
  const MetricSummary& metric = workload.metric(question.metric);
  const CauseSeconds tail = workload.metric(Metric::latency).tail.value_or(CauseSeconds{});
  return {
      metric.percentiles.front(), p99_of(metric),      metric.mean,
      workload.goodput_per_s,     workload.offered,    workload.offered - workload.count(Outcome::completed),
      workload.slo_met,           workload.overloaded, tail[static_cast<std::size_t>(Cause::throttle)]};
}

std::string placebo(const Scenario& scenario, std::size_t index) {
  std::string name = "placebo";
  while (std::ranges::count(scenario.faults, name, &FaultSpec::name) > 0) name += '_';
  std::vector<NodeId> devices;
  for (NodeId node = 0; node < scenario.topology.nodes.size(); ++node) {
    if (scenario.topology.nodes[node].kind == NodeKind::accelerator) devices.push_back(node);
  }
  return fmt::format("faults.{}={{kind: straggler, node: [{}], factor: {:.5f}}}", name,
                     node_list(scenario.topology, devices), 1 - placebo_step * real(index + 1));
}

Noise measure_noise(const Score& baseline, std::span<const Score> placebos) {
  ensure(placebos.size() == placebo_runs, "the noise is measured from every placebo run");
  std::vector<double> p99s{log_p99(baseline)};
  std::vector<double> losses{baseline.lost_share()};
  for (const Score& each : placebos) {
    p99s.push_back(log_p99(each));
    losses.push_back(each.lost_share());
  }
  return {std::max(std::log1p(least_noise), band(p99s)), band(losses)};
}

}  // namespace racksim::explain
