#include <algorithm>
#include <cmath>
#include <memory>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/deployment/engine_reader.hpp"
#include "sim/study/calibrate/problems.hpp"
#include "sim/study/calibrate/run_scenarios.hpp"
#include "sim/study/experiment.hpp"

namespace racksim::calibrate {
namespace {

/// TTFT varies several times as much as the others between runs of one benchmark.
constexpr double ttft_weight = 0.25;

std::vector<Observation> observations_of(const Measurement& row) {
  std::vector<Observation> found;
  for (const std::string_view metric : serving_metrics) {
    if (!row.has(metric)) continue;
    const bool is_rate = !metric.ends_with("_ms");
    found.push_back({metric, is_rate ? 1 / row.number(metric) : row.number(metric) / 1e3,
                     row.number_or("weight", 1) * (metric.starts_with("ttft") ? ttft_weight : 1), is_rate});
  }
  return found;
}

double seconds_in(const WorkloadSummary& summary, const Observation& wanted) {
  if (summary.count(Outcome::completed) < summary.offered) return NAN;
  if (wanted.is_rate) return 1 / summary.output_tokens_per_s.value_or(NAN);
  if (wanted.metric == "batch_ms") return summary.metric(Metric::latency).max.value_or(NAN);
  const std::string_view name = wanted.metric.substr(0, wanted.metric.find('_'));
  const MetricSummary& metric =
      summary.metric(static_cast<Metric>(std::ranges::find(metric_names, name) - metric_names.begin()));
  for (std::size_t index = 0; index < reported_percentiles.size(); ++index) {
    if (wanted.metric == fmt::format("{}_{}_ms", name, reported_percentiles.at(index).name))
      return metric.percentiles.at(index).value_or(NAN);
  }
  return metric.mean.value_or(NAN);
}

/// Simulates rows with a catalog that the fit changes.
struct Runs {
  Runs(Catalog unchanged, const FitSettings& settings)
      : catalog{std::move(unchanged)}, scenarios{settings.scenario, catalog}, experiment{settings.jobs} {}

  [[nodiscard]] std::vector<std::vector<double>> simulate_all(const std::vector<const FitRow*>& rows) const {
    std::vector<Variant> variants;
    variants.reserve(rows.size());
    for (const FitRow* row : rows) {
      // A value tried on the way may not fit.
      variants.push_back(
          {[this, row](std::uint64_t /*replication*/) { return scenarios.read(*row->row.measurement); },
           Tolerate::layout_errors});
    }
    std::vector<std::vector<double>> seconds(rows.size());
    for (std::size_t index = 0; const Trial& trial : experiment.run(variants)) {
      for (const Observation& each : rows[index]->observations)
        seconds[index].push_back(trial.result ? seconds_in(trial.result->workloads.front(), each) : NAN);
      ++index;
    }
    return seconds;
  }

  Catalog catalog;
  RunScenarios scenarios;
  Experiment experiment;
};

void drop_failed_runs(std::vector<FitRow>& rows, const Runs& runs, std::vector<std::string>& warnings) {
  std::vector<const FitRow*> all;
  all.reserve(rows.size());
  for (const FitRow& row : rows) all.push_back(&row);
  const std::vector<std::vector<double>> seconds = runs.simulate_all(all);
  std::vector<FitRow> kept;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (std::ranges::all_of(seconds[index], [](double each) { return each > 0; })) {
      kept.push_back(rows[index]);
    } else {
      warnings.push_back(
          rows[index].row.measurement->origin.text() +
          ": left out, since its simulation does not complete every request or give every metric");
    }
  }
  rows = std::move(kept);
}

}  // namespace

TargetedRows target_serving(const Measurements& rows, const Catalog& catalog, const FitSettings& settings) {
  const RunScenarios scenarios{settings.scenario, catalog};
  TargetedRows targeted;
  for (const Measurement* row : rows) {
    if (observations_of(*row).empty()) {
      throw InputError{row->origin, "the run has no measured value; give some of: " +
                                        join({serving_metrics.begin(), serving_metrics.end()})};
    }
    const Scenario scenario = scenarios.read(*row);
    const DeploymentSpec& deployment = scenario.deployments.front();
    const LlmSpec* llm = deployment.llm();
    if (llm == nullptr || !catalog.has("engines", llm->engine.name))
      throw InputError{row->origin, "a serving run needs an LLM on an engine of the catalog"};
    targeted.push_back({row, {"engines", llm->engine.name, ""}, deployment.device->name});
  }
  return targeted;
}

Problem serving_problem(const TargetedRows& rows, const Catalog& catalog, const FitSettings& settings,
                        std::vector<std::string>& warnings) {
  const auto runs = std::make_shared<Runs>(catalog, settings);
  const Target target = rows.front().target;
  Problem problem{.groupings = {"model", "device"}, .simulated = true};
  for (const TargetedRow& row : rows) {
    const std::string model = lower_case(runs->scenarios.model_of(*row.measurement));
    problem.rows.push_back({row, observations_of(*row.measurement), {model, row.device}});
  }
  drop_failed_runs(problem.rows, *runs, warnings);

  Node body = Node::scalar(target.name);
  read_engine({&body}, catalog);
  const CatalogEntry entry = catalog.entry(target.kind, target.name, {});
  for (const std::string_view name : engine_fitted_keys()) {
    const Parameter* declared = engine_section().find(name);
    if (declared == nullptr) report_bug("an engine's fitted keys are declared");
    add_key(problem, std::string{name}, *declared, body, entry, target, settings);
  }
  problem.predict = [runs, target, keys = problem.keys, all = problem.rows](
                        const KeyValues& values, const std::vector<std::size_t>& chosen) {
    for (std::size_t key = 0; key < keys.size(); ++key)
      runs->catalog =
          runs->catalog.with(target.kind, target.name, keys[key].path, keys[key].exact_text(values[key]));
    std::vector<const FitRow*> simulated;
    simulated.reserve(chosen.size());
    for (const std::size_t row : chosen) simulated.push_back(&all[row]);
    std::vector<double> seconds;
    for (const std::vector<double>& row : runs->simulate_all(simulated))
      seconds.insert(seconds.end(), row.begin(), row.end());
    return seconds;
  };
  return problem;
}

}  // namespace racksim::calibrate
