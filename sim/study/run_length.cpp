#include "sim/study/run_length.hpp"

#include <algorithm>
#include <cmath>

#include "models/workload/rough_load.hpp"
#include "sim/run/settling/lasting_load.hpp"
#include "sim/run/settling/lead_in.hpp"
#include "sim/run/simulation.hpp"
#include "sim/study/looped_traces.hpp"

namespace racksim {
namespace {

constexpr double samples_beyond_percentile = 50;
constexpr double longest_requests_in_a_run = 20;
constexpr double lead_ins_in_a_run = 4;
constexpr double swings_in_a_run = 100;
constexpr double usual_budget = 100'000;  // Requests.
constexpr double largest_budget = 500'000;

double samples_needed(const WorkloadSpec& workload) {
  double samples = 0;
  for (const Objective& objective : workload.slo.objectives) {
    const double requests_each = objective.metric == Metric::session ? turns_per_arrival(workload.source) : 1;
    samples = std::max(samples, requests_each * samples_beyond_percentile / (1 - objective.fraction));
  }
  return samples;
}

std::optional<double> request_rate(const SourceSpec& source) {
  const std::optional<double> rate = mean_rate(source.arrivals);
  return rate ? std::optional{*rate * turns_per_arrival(source)} : std::nullopt;
}

/// After the warm-up: as given or as needed, whichever is longer.
double verdict_span_s(const Scenario& scenario, const LeadIn& lead_in) {
  double span_s = std::max(longest_requests_in_a_run * lead_in.longest_request.seconds(),
                           lead_ins_in_a_run * lead_in.length.seconds());
  for (const WorkloadSpec& workload : scenario.workloads) {
    const std::optional<double> rate = request_rate(workload.source);
    if (!rate) continue;
    const double given_s =
        std::min(workload.source.stop.seconds(), real(workload.source.requests.value_or(INT64_MAX)) / *rate);
    span_s = std::max({span_s, given_s - scenario.warmup_end.seconds(), samples_needed(workload) / *rate,
                       swings_in_a_run * swing_s(workload.source)});
  }
  return span_s;
}

void lengthen(Scenario& scenario, const LeadIn& lead_in, double times) {
  const double budget = std::min(usual_budget * times, largest_budget);
  const double span_s =
      std::min({times * verdict_span_s(scenario, lead_in), budget / lead_in.work_per_s, horizon_seconds / 4});
  const double end_s = scenario.warmup_end.seconds() + span_s;
  if (end_s > horizon_seconds / 2) return;
  for (WorkloadSpec& workload : scenario.workloads) {
    SourceSpec& source = workload.source;
    source.stop = std::max(source.stop, Instant::from_seconds(end_s));
    if (!source.requests) continue;
    if (const std::optional<double> rate = request_rate(source)) {
      source.requests = std::max<std::int64_t>(*source.requests, std::llround(*rate * end_s));
    } else if (!workload.slo.objectives.empty()) {
      // A closed loop has no rate to turn the time into requests.
      source.requests.reset();
      source.stop = Instant::from_seconds(end_s);
    }
  }
}

/// A verdict takes no notice of the error bands.
const RunOptions& verdict_options() {
  static const RunOptions options{.open_loop_bands = false};
  return options;
}

bool holds(const RunResult& result) {
  return !result.missed_an_slo() && std::ranges::none_of(result.workloads, &WorkloadSummary::overloaded);
}

double longest_latency_s(const RunResult& result) {
  double longest_s = 0;
  for (const WorkloadSummary& workload : result.workloads)
    longest_s = std::max(longest_s, workload.metric(Metric::latency).max.value_or(0));
  return longest_s;
}

/// A load that is 1% too high leaves waits of 1% of the run, so a run of a hundred times its longest latency
/// hides no more than that. `once` is of the scenario as it is.
std::optional<RunResult> miss_when_looped(const Scenario& scenario, const RunResult& once, double times) {
  constexpr double latencies_in_a_run = 100;
  constexpr double fewest_rounds = 4;  // One for each quarter of a backlog's trend.
  const LoopedTraces looped{scenario, once.last_reported_arrival};
  if (looped.round_s() == 0) return std::nullopt;
  const double requests = looped.requests_in_a_round();
  const double affordable =
      std::min(largest_budget / requests, std::max(fewest_rounds, usual_budget * times / requests));
  const double most_rounds = std::floor(
      std::min(affordable, (horizon_seconds / 2 - scenario.warmup_end.seconds()) / looped.round_s()));
  double latency_s = longest_latency_s(once);
  for (double rounds = 1; 2 * rounds <= most_rounds;) {
    const double needed = std::ceil(times * latencies_in_a_run * latency_s / looped.round_s());
    if (needed <= rounds) break;
    rounds = std::min(most_rounds, std::max(needed, fewest_rounds * rounds));
    RunResult result = simulate(looped.for_rounds(rounds), verdict_options());
    if (!holds(result)) return result;
    latency_s = longest_latency_s(result);
  }
  return std::nullopt;
}

}  // namespace

std::size_t confirming_seeds(std::size_t replications) { return std::max<std::size_t>(3, replications); }

bool can_lengthen(const Scenario& scenario) {
  return scenario.measure == Measure::steady && is_stationary(scenario);
}

bool shows_the_long_run(const Scenario& scenario) {
  return can_lengthen(scenario) || has_trace_to_loop(scenario);
}

RunResult simulate_for_verdict(Scenario scenario, double times) {
  const LeadIn lead_in = find_lead_in(scenario);
  if (can_lengthen(scenario) && lead_in.length > Duration{} &&
      std::ranges::all_of(lead_in.workloads, &LeadIn::Workload::is_sustained))
    lengthen(scenario, lead_in, times);
  RunResult result = simulate(scenario, lead_in, verdict_options());
  if (scenario.measure == Measure::whole || is_stationary(scenario) || !holds(result)) return result;
  if (has_trace_to_loop(scenario)) {
    if (std::optional<RunResult> missed = miss_when_looped(scenario, result, times))
      return *std::move(missed);
  }
  std::optional<Scenario> lasting = lasting_load(std::move(scenario), result.last_reported_arrival);
  if (!lasting) return result;
  RunResult in_the_end = simulate_for_verdict(std::move(*lasting), times);
  return holds(in_the_end) ? result : in_the_end;
}

}  // namespace racksim
