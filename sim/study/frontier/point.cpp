#include "sim/study/frontier/point.hpp"

#include <algorithm>

#include "models/workload/rough_load.hpp"
#include "sim/run/settling/lead_in.hpp"

namespace racksim::frontier {
namespace {

/// A closed loop always settles, so a few of its cycles can stand for the pilot.
RunResult simulate_briefly(Scenario scenario, const Load& load, const Candidate& candidate) {
  constexpr double lead_in_requests = 6000;
  const std::int64_t fewest_requests = scenario.workloads.front().slo.objectives.empty() ? 200 : 1000;
  const std::int64_t clients = candidate.setting.clients;
  SourceSpec& source = scenario.workloads.front().source;
  const double latency_s = candidate.pace.ttft_s + load.output * candidate.pace.tpot_s;
  const double cycles = std::clamp(lead_in_requests / real(clients), 2.5, 12.0) +
                        (source.has_sessions() ? turns_per_arrival(source) : 0);
  source.requests = std::max(fewest_requests, 2 * clients);
  // A wave from the start would outlast so short a lead-in.
  std::get<ClosedLoop>(source.arrivals).ramp_s = latency_s;
  scenario.measure = Measure::steady;
  LeadIn lead_in = no_lead_in(scenario);
  lead_in.length = Duration::from_seconds(
      std::min(horizon_seconds / 10, cycles * (latency_s + std::max(0.0, load.pause_s))));
  lead_in.longest_request = Duration::from_seconds(std::min(horizon_seconds / 10, latency_s));
  lead_in.workloads.front() = {true, true, Stability::settles};
  return simulate(scenario, lead_in, {.intervals = false});
}

Standing standing_of(const WorkloadSummary& workload, const Slo& slo, std::int64_t devices) {
  constexpr double usual_losses = 0.01;
  const double tpot_s = workload.metric(Metric::tpot).mean.value_or(HUGE_VAL);
  Standing standing{1 / tpot_s, workload.throughput_per_s.value_or(0) / real(devices)};
  for (const ObjectiveVerdict& verdict : workload.verdicts) {
    double& worst = verdict.objective.metric == Metric::ttft ? standing.ttft_ratio : standing.other_ratio;
    worst = std::max(worst, verdict.ratio());
  }
  // What is left of the load would be an easier one.
  const auto lost = real(workload.offered - workload.count(Outcome::completed));
  if (workload.overloaded || lost > std::max(usual_losses, slo.max_rejected) * real(workload.offered))
    standing.ttft_ratio = HUGE_VAL;
  return standing;
}

Point simulate_once(const Contender& contender, const Load& load, const Candidate& candidate,
                    bool confirming) {
  // The search picks the luckiest of its runs, so they do not have the seed that is reported.
  const Scenario scenario = contender.read(candidate.setting, confirming ? 0 : 1);
  Point point{candidate,
              confirming ? simulate(scenario, RunOptions{}) : simulate_briefly(scenario, load, candidate)};
  // What the reader says of the user's keys is reported once, and the layout is not the user's.
  std::erase_if(point.result.warnings, [&](const std::string& warning) {
    return std::ranges::count(scenario.warnings, warning) > 0;
  });
  point.standing = standing_of(point.workload(), scenario.workloads.front().slo, candidate.devices);
  // A brief run's tail is noisy, so a narrow miss is left to the full run to decide.
  constexpr double tail_noise = 1.05;
  if (!confirming) point.standing.ttft_ratio /= tail_noise;
  point.layouts_in_a_copy = layouts_in_a_copy(contender.platform(), candidate.devices);
  point.whole_copies = sharing_of(contender).whole_copies;
  point.confirmed = confirming;
  return point;
}

}  // namespace

Margins Point::margins() const {
  Margins margins;
  for (const ObjectiveVerdict& verdict : workload().verdicts) {
    const Objective& objective = verdict.objective;
    double& margin = objective.metric == Metric::ttft ? margins.ttft : margins.other;
    if (const auto band = workload().band90(objective.metric, objective.fraction, 1))
      margin = std::max(margin, band->high);
  }
  return margins;
}

std::optional<double> Point::megawatts() const {
  if (!result.power) return std::nullopt;
  return (whole_copies ? result.power->mean_w : result.power->in_use_w) * result.power->pue / 1e6;
}

TokenCost Point::token_cost() const {
  const CostSummary* priced = cost();
  if (priced == nullptr) return {};
  return whole_copies ? priced->whole_system : priced->in_use;
}

const CostSummary* Point::cost() const {
  return result.cost && std::ranges::count(result.cost->unpriced, "accelerators") == 0 ? &*result.cost
                                                                                       : nullptr;
}

std::optional<double> Point::load(Per per) const {
  constexpr double seconds_per_hour = 3600;
  const double rate = workload().throughput_per_s.value_or(0);
  if (per == Per::copy) return rate * layouts_in_a_copy;
  const double spent =
      per == Per::megawatt ? megawatts().value_or(0) : token_cost().usd_per_hour / seconds_per_hour;
  return spent > 0 ? std::optional{rate / spent} : std::nullopt;
}

Point simulate_point(const Contender& contender, const Load& load, const Candidate& candidate,
                     bool confirming) {
  Point point = simulate_once(contender, load, candidate, confirming);
  const Pace& pace = candidate.pace;
  const double ttft_s = point.workload().metric(Metric::ttft).mean.value_or(0);
  constexpr double backlogged = 3;
  if (confirming || ttft_s < backlogged * pace.ttft_s || point.standing.speed == 0) return point;
  // It has more clients than it can serve. Those that only queue add nothing but TTFT.
  Candidate fewer = candidate;
  fewer.setting.clients = clients_for(
      load, {1 / point.standing.speed, 2 * pace.ttft_s, point.workload().throughput_per_s.value_or(0)});
  if (fewer.setting.clients >= candidate.setting.clients) return point;
  Point trimmed = simulate_once(contender, load, fewer, false);
  constexpr double nearly_all = 0.95;
  const bool is_better = !point.standing.may_be_on_front() ||
                         trimmed.standing.per_device > nearly_all * point.standing.per_device;
  return is_better ? trimmed : point;
}

}  // namespace racksim::frontier
