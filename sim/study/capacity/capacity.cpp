#include "sim/study/capacity/capacity.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "models/workload/rough_load.hpp"
#include "sim/core/mapped.hpp"
#include "sim/core/text.hpp"
#include "sim/run/rough_capacity/plan.hpp"
#include "sim/stats/mean_interval.hpp"
#include "sim/study/capacity/load_scaling.hpp"
#include "sim/study/run_length.hpp"
#include "sim/study/slo_verdict.hpp"

namespace racksim::capacity {
namespace {

constexpr double least_factor = 1.0 / 1024;
constexpr double most_factor = 1024.0 * 1024;
constexpr double resolution = 1.003;
/// An interval that reaches further from its mean calls for longer runs.
constexpr double usual_margin = 0.03;

/// The limit that the run passes by most; empty if it keeps to all.
std::string broken_limit(const RunResult& result) {
  // A missed objective says more than the overload that comes with it.
  const SloVerdict verdict = slo_verdict(result, std::nextafter(1.0, 2.0));
  return verdict.meets() ? "" : verdict.binding;
}

struct Edge {
  std::optional<double> factor;
  std::string binding;
};

struct Search {
  double start = 1;
  double step = 2;    ///< The factor by which the load moves until the verdict changes.
  double length = 1;  ///< As `Experiment::verdict_length`.
};

Edge find_edge(const Experiment& experiment, const Scenario& scenario, const Search& search,
               const Progress& report) {
  Edge edge;
  double met = 0;
  double missed = HUGE_VAL;
  const auto attempt = [&](double factor) {
    const Variant scaled{[&](std::uint64_t /*replication*/) { return at_load(scenario, factor); }};
    std::string limit = broken_limit(*experiment.for_verdicts(search.length).run_one(scaled).result);
    (limit.empty() ? met : missed) = factor;
    // A load too low for any request to arrive says nothing of why the higher ones missed.
    if (!limit.empty() && (edge.binding.empty() || factor > 1 || !limit.ends_with(".no_requests")))
      edge.binding = std::move(limit);
  };
  double step = search.step;
  const auto next_step = [&] { return std::exchange(step, std::min(2.0, step * step)); };
  attempt(search.start);
  while (std::isinf(missed) && met < most_factor) attempt(met * next_step());
  try {
    while (met == 0 && missed > least_factor) attempt(missed / next_step());
  } catch (const LayoutError&) {  // NOLINT(bugprone-empty-catch): so low a load would outlast the clock.
  }
  if (std::isinf(missed)) return edge;
  while (met > 0 && missed > met * resolution) {
    report(std::log2(std::log2(missed / met)) / std::log2(std::log2(resolution)));
    attempt(std::sqrt(met * missed));
  }
  edge.factor = met;
  return edge;
}

Capacity summarise_edges(std::string lost, std::span<const Edge> edges) {
  Capacity capacity{std::move(lost)};
  if (std::ranges::any_of(edges, [](const Edge& edge) { return !edge.factor; })) return capacity;
  const std::vector<double> factors = mapped(edges, [](const Edge& edge) { return *edge.factor; });
  capacity.load_factor = mean_of(factors);
  capacity.interval = mean_interval(factors);
  if (capacity.interval) capacity.interval->low = std::max(0.0, capacity.interval->low);
  const auto votes = [&](const Edge& edge) {
    return std::ranges::count(edges, edge.binding, &Edge::binding);
  };
  capacity.binding = std::ranges::max_element(edges, {}, votes)->binding;
  return capacity;
}

/// The long-run rate where a process has one, and otherwise what a run is offered.
double open_loop_rate(const Scenario& scenario) {
  std::optional<RunResult> result;
  double total = 0;
  for (std::size_t index = 0; index < scenario.workloads.size(); ++index) {
    const SourceSpec& source = scenario.workloads[index].source;
    if (!is_open_loop(source)) continue;
    if (!follows_a_timetable(source)) {
      total += mean_rate(source.arrivals).value_or(0) * turns_per_arrival(source);
      continue;
    }
    if (!result) result = Experiment{}.run_as_given(scenario);
    total += result->workloads[index].offered_per_s.value_or(0);
  }
  return total;
}

void require_question(const Scenario& scenario) {
  const auto has_slo = [](const WorkloadSpec& each) { return !each.slo.objectives.empty(); };
  if (std::ranges::none_of(scenario.workloads, has_slo))
    throw InputError{scenario.origin,
                     "capacity needs a workload with an 'slo', such as {latency: {p99: 100 ms}}"};
  const auto has_rate = [](const WorkloadSpec& each) { return is_open_loop(each.source); };
  if (std::ranges::none_of(scenario.workloads, has_rate))
    throw InputError{
        scenario.origin,
        "capacity scales arrival rates, and no workload has one; sweep a closed loop's 'clients' instead"};
}

SweepPoint without(const std::string& node, std::size_t replication) {
  SweepPoint point{.replication = replication};
  if (node.empty()) return point;
  const Origin flag{"--lose"};
  Node fault = Node::map(flag);
  fault.set("kind", Node::scalar("node_down", flag));
  fault.set("node", Node::scalar(node, flag));
  point.changes.push_back({"faults.lost_throughout", std::move(fault), flag});
  return point;
}

void warn_if_beyond_rough_capacity(const Scenario& at_capacity, std::vector<std::string>& warnings) {
  for (const DeploymentPlan& plan : make_plan(at_capacity).deployments) {
    if (!plan.offered_per_s || !plan.capacity_per_s || *plan.offered_per_s <= *plan.capacity_per_s) continue;
    warnings.push_back(
        fmt::format("deployments.{}: this load is {} times its rough capacity; unless it caches prefixes or "
                    "may shed load, "
                    "the run is too short for a queue to show, so lengthen it",
                    plan.name, format_number(*plan.offered_per_s / *plan.capacity_per_s)));
  }
}

class CapacitySearch {
 public:
  /// `lost` is empty for the scenario as it is.
  CapacitySearch(const ScenarioFile& file, std::size_t replications, std::string lost, Experiment experiment)
      : file_{&file},
        replications_{replications},
        lost_{std::move(lost)},
        experiment_{std::move(experiment)} {}

  Capacity run() {
    constexpr double first_round = 0.6;
    constexpr double second_round = 0.85;
    Search search;
    Capacity capacity = estimate(search, experiment_.stage(0, first_round));
    const double mean = capacity.load_factor.value_or(0);
    if (mean == 0) return capacity;
    if (capacity.interval && capacity.interval->high > mean * (1 + usual_margin) && can_lengthen(read(0))) {
      search = {mean, 1 + 2 * usual_margin, confirming_length};
      capacity = estimate(search, experiment_.stage(first_round, second_round));
    }
    if (capacity.load_factor > 0) confirm(capacity, search.length * confirming_length);
    return capacity;
  }

  /// Of a run at the capacity.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  [[nodiscard]] Scenario read(std::size_t replication) const {
    return file_->read(without(lost_, replication));
  }

  [[nodiscard]] Capacity estimate(const Search& search, const Experiment& stage) const {
    std::vector<Edge> edges(replications_);
    stage.for_each(edges.size(), [&](std::size_t seed, const Progress& report) {
      edges[seed] = find_edge(stage, read(seed), search, report);
    });
    return summarise_edges(lost_, edges);
  }

  /// Lowers the capacity, by 1%, 2%, 4% and so on, until it holds on every fresh seed.
  void confirm(Capacity& capacity, double length) {
    const double estimated = capacity.load_factor.value_or(0);
    double factor = estimated;
    for (double cut = 1.01; factor > 0 && !holds(factor, length); cut *= cut)
      factor = estimated / cut >= least_factor ? estimated / cut : 0;
    capacity.load_factor = factor;
    if (capacity.interval) capacity.interval->low = std::min(capacity.interval->low, factor);
  }

  bool holds(double factor, double length) {
    const Experiment confirming = experiment_.for_verdicts(length);
    const Variant scaled{[&](std::uint64_t seed) { return at_load(read(seed), factor); }};
    std::vector<RunResult> results(confirming_seeds(replications_));
    std::atomic<bool> missed = false;
    confirming.for_each(results.size(), [&](std::size_t index, const Progress& /*report*/) {
      if (missed) return;
      results[index] = *confirming.run_one(scaled, replications_ + index).result;
      if (!slo_verdict(results[index]).meets()) missed = true;
    });
    if (!missed) warnings_ = std::move(results.front().warnings);
    return !missed;
  }

  const ScenarioFile* file_;
  std::size_t replications_;
  std::string lost_;
  Experiment experiment_;
  std::vector<std::string> warnings_;
};

}  // namespace

CapacityStudy find_capacity(const ScenarioFile& file, std::size_t replications,
                            const std::vector<std::string>& lose, const Experiment& experiment) {
  const Scenario scenario = file.read();
  require_question(scenario);
  std::vector<std::string> losses{""};
  for (const std::string& node : lose) {
    if (node.empty()) throw InputError{{"--lose"}, "needs the name of a node"};
    file.check(without(losses.emplace_back(node), 0));
  }

  CapacityStudy study{replications, open_loop_rate(scenario)};
  for (const std::string& lost : losses) {
    const auto share = [&](std::size_t cases) { return real(cases) / real(losses.size()); };
    CapacitySearch search{file, replications, lost,
                          experiment.stage(share(study.cases.size()), share(study.cases.size() + 1))};
    study.cases.push_back(search.run());
    if (lost.empty()) study.warnings = search.warnings();
  }
  experiment.report(1);
  for (std::size_t index = 0; index < scenario.deployments.size(); ++index) {
    study.deployments.emplace_back(DeploymentSummary{scenario.deployments[index].name}).basis =
        scenario.device_bases.at(index);
  }
  std::ranges::move(scaling_warnings(scenario), std::back_inserter(study.warnings));
  const std::optional<double> factor = study.cases.front().load_factor;
  if (factor > 0 && !shows_the_long_run(scenario))
    warn_if_beyond_rough_capacity(at_load(scenario, *factor), study.warnings);
  if (!factor)
    study.warnings.emplace_back(
        "a million times the load still meets every SLO, so the run is too short to fill the system; give it "
        "more requests");
  return study;
}

}  // namespace racksim::capacity
