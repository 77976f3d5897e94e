// The joint fit: serving runs, and kernels that were timed inside engines, against the constants of all their
// engines and runtimes at once.
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <memory>

#include <fmt/core.h>

#include "models/device/kernels/measured_kernels.hpp"
#include "sim/core/text.hpp"
#include "sim/input/deployment/engine_reader.hpp"
#include "sim/input/deployment/runtime_reader.hpp"
#include "sim/input/deployment/software_reader.hpp"
#include "sim/input/files/engine_kernels.hpp"
#include "sim/input/system/hardware_reader.hpp"
#include "sim/study/calibrate/entry_file.hpp"
#include "sim/study/calibrate/problems.hpp"
#include "sim/study/calibrate/run_scenarios.hpp"
#include "sim/study/experiment.hpp"

namespace racksim::calibrate {
namespace {

/// In the order of `serving_metrics`. TTFT varies several times as much as TPOT between runs of one
/// benchmark, but its p99 is the only sign of large steps. Most of the others follow from those two.
constexpr std::array<double, serving_metrics.size()> metric_weights{0.1, 0.1, 0.3, 0.35, 0.35, 2,  1.5,
                                                                    0.3, 0.5, 0.3, 0.03, 1,    0.5};
/// A kernel that is timed alone is often not the one that a tuned server picks, but a dense product is.
double kernel_weight(MeasurementKind kind) { return kind == MeasurementKind::engine_gemm ? 2 : 0.3; }

std::vector<Observation> observations_of(const Measurement& row) {
  if (row.kind != MeasurementKind::serving)
    return {{kind_name(row.kind), timed(row).seconds, kernel_weight(row.kind) * timed(row).weight}};
  std::vector<Observation> found;
  for (std::size_t index = 0; index < serving_metrics.size(); ++index) {
    const std::string_view metric = serving_metrics.at(index);
    if (!row.has(metric)) continue;
    const bool is_rate = !metric.ends_with("_ms");
    found.push_back({metric, is_rate ? 1 / row.number(metric) : row.number(metric) / 1e3,
                     row.number_or("weight", 1) * metric_weights.at(index), is_rate});
  }
  return found;
}

double seconds_in(const WorkloadSummary& summary, const Observation& wanted) {
  if (summary.count(Outcome::completed) < summary.offered) return NAN;
  const double value = figure_of(summary, wanted.metric).value.value_or(NAN);
  return wanted.is_rate ? 1 / value : value / 1e3;
}

DeviceSpec device_of(const Measurement& row, const Catalog& catalog) {
  Node name = Node::scalar(row.word("device"), row.origin_of("device"));
  return read_device({&name, "device"}, catalog);
}

/// A closed loop spends its time in much the same way after a few requests for each client.
Measurement shortened(Measurement row) {
  constexpr double fewest = 40;
  constexpr double most = 4096;
  if (!row.has("clients")) return row;
  const double requests = std::clamp(3 * row.number("clients"), fewest, most);
  row.numbers["requests"] = std::min(requests, row.number_or("requests", requests));
  return row;
}

/// Predicts rows with a catalog that the fit changes.
struct Runs {
  Runs(Catalog unchanged, const FitSettings& settings)
      : catalog{std::move(unchanged)},
        scenarios{settings.scenario, catalog},
        experiment{.jobs = settings.jobs, .options = {.intervals = false}} {}

  [[nodiscard]] std::vector<std::vector<double>> predict(const std::vector<const FitRow*>& rows,
                                                         bool roughly) const {
    std::vector<std::vector<double>> seconds(rows.size());
    std::map<std::pair<std::string, std::string>, std::pair<DeviceSpec, EngineSpec>> stacks;
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const TargetedRow& row = rows[index]->row;
      if (row.stack) continue;
      const auto [stack, added] = stacks.try_emplace({row.device, row.target.name});
      auto& [device, engine] = stack->second;
      if (added) {
        device = device_of(*row.measurement, catalog);
        engine = engine_on_device(Node::scalar(row.target.name), device, catalog);
      }
      seconds[index] = {predicted_seconds(kernel_of(*row.measurement, device), device, engine)};
    }
    experiment.for_each(rows.size(), [&](std::size_t index, const Progress& /*report*/) {
      const FitRow& row = *rows[index];
      if (!row.row.stack) return;
      // A value tried on the way may not fit.
      const Trial trial = experiment.run_one(
          {[&](std::uint64_t /*replication*/) {
             return scenarios.read(roughly ? shortened(*row.row.measurement) : *row.row.measurement);
           },
           Tolerate::layout_errors});
      for (const Observation& each : row.observations)
        seconds[index].push_back(trial.result ? seconds_in(trial.result->workloads.front(), each) : NAN);
    });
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
  const std::vector<std::vector<double>> seconds = runs.predict(all, false);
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

/// In the order in which they are tried. A new stack is the case that a user most often has.
constexpr std::array groupings{Novelty::stack,  Novelty::model,  Novelty::device, Novelty::sweep,
                               Novelty::layout, Novelty::engine, Novelty::runtime};

std::vector<std::string> groups_of(const TargetedRow& row, const std::string& runtime) {
  const Measurement& measured = *row.measurement;
  const Stack stack = row.stack.value_or(Stack{runtime, row.device, row.target.name, "", "0", "kernels"});
  const std::string model = stack.parameters + "B";
  const std::string whole = join({stack.device, stack.engine, model}, " ");
  const std::array by_novelty{measured.has("group") ? measured.word("group") : whole,
                              whole,
                              stack.layout,
                              model,
                              stack.engine,
                              stack.device,
                              stack.runtime};
  std::vector<std::string> groups;
  groups.reserve(groupings.size());
  for (const Novelty novelty : groupings) groups.push_back(by_novelty.at(static_cast<std::size_t>(novelty)));
  return groups;
}

/// The rows of each entry.
using RowsByEntry = std::map<std::string, std::vector<std::size_t>>;

/// With the keys that its cases set, since those stand in for its own on some devices.
void add_engine_keys(Problem& problem, const std::string& name, const std::vector<std::size_t>& rows,
                     const Catalog& catalog, const FitSettings& settings) {
  Node body = Node::scalar(name);
  read_engine({&body}, catalog);
  const CatalogEntry& entry = catalog.entry("engines", name, {});
  std::vector<std::string> prefixes{""};
  if (const Node* cases = body.find("cases")) {
    for (const Node& each : cases->children) prefixes.push_back(fmt::format("cases.{}.set.", each.key));
  }
  const std::size_t first = problem.keys.size();
  for (const Parameter& declared : engine_fitted_keys()) {
    for (const std::string& prefix : prefixes)
      add_key(problem, prefix + std::string{declared.name}, declared, body, entry, {"engines", name, ""},
              settings);
  }
  for (FitKey& key : std::span{problem.keys}.subspan(first)) key.rows = rows;
}

/// A key is fitted in the entry that states it, and so to the rows of every runtime that inherits it.
void add_runtime_keys(Problem& problem, const RowsByEntry& runtimes, const Catalog& catalog,
                      const FitSettings& settings) {
  for (const Parameter& declared : runtime_fitted_keys()) {
    RowsByEntry owners;
    for (const auto& [name, rows] : runtimes)
      std::ranges::copy(
          rows, std::back_inserter(owners[entry_that_states(catalog, "runtimes", name, declared.name)]));
    for (auto& [name, rows] : owners) {
      Node body = Node::scalar(name);
      read_runtime({&body}, catalog);
      const std::size_t first = problem.keys.size();
      add_key(problem, std::string{declared.name}, declared, body, catalog.entry("runtimes", name, {}),
              {"runtimes", name, ""}, settings);
      std::ranges::sort(rows);
      if (problem.keys.size() > first) problem.keys.back().rows = rows;
    }
  }
}

}  // namespace

TargetedRows target_serving(const Measurements& rows, const Catalog& catalog, const FitSettings& settings) {
  const RunScenarios scenarios{settings.scenario, catalog};
  TargetedRows targeted;
  for (const Measurement* row : rows) {
    if (row->kind != MeasurementKind::serving) {
      const DeviceSpec device = device_of(*row, catalog);
      kernel_of(*row, device);
      targeted.push_back(
          {row,
           {"engines", catalog.known_name("engines", row->word("engine"), row->origin_of("engine")), ""},
           device.name});
      continue;
    }
    if (observations_of(*row).empty()) {
      throw InputError{row->origin, "the run has no measured value; give some of: " +
                                        join({serving_metrics.begin(), serving_metrics.end()})};
    }
    const Scenario scenario = scenarios.read(*row);
    const DeploymentSpec& deployment = scenario.deployments.back();
    const LlmSpec* llm = deployment.llm();
    if (llm == nullptr || !catalog.has("engines", llm->engine.name))
      throw InputError{row->origin, "a serving run needs an LLM on an engine of the catalog"};
    targeted.push_back({row,
                        {"engines", llm->engine.name, ""},
                        deployment.device->name,
                        Stack::of(deployment, scenario.deployments)});
  }
  return targeted;
}

Problem serving_problem(const TargetedRows& rows, const Catalog& catalog, const FitSettings& settings,
                        std::vector<std::string>& warnings) {
  const auto runs = std::make_shared<Runs>(catalog, settings);
  Problem problem{.simulated = true};
  for (const Novelty novelty : groupings)
    problem.groupings.push_back(novelty_names.at(static_cast<std::size_t>(novelty)));
  for (const TargetedRow& row : rows) {
    const std::string runtime =
        row.stack ? row.stack->runtime : device_of(*row.measurement, catalog).architecture.runtime;
    problem.rows.push_back({row, observations_of(*row.measurement), groups_of(row, runtime)});
  }
  drop_failed_runs(problem.rows, *runs, warnings);

  RowsByEntry engines;
  RowsByEntry runtimes;
  std::size_t serving = 0;
  for (std::size_t index = 0; const FitRow& row : problem.rows) {
    engines[row.row.target.name].push_back(index);
    if (catalog.has("runtimes", row.groups.back())) runtimes[row.groups.back()].push_back(index);
    serving += row.row.stack ? 1 : 0;
    ++index;
  }
  if (serving > 0) {
    for (const auto& [name, own] : engines) add_engine_keys(problem, name, own, catalog, settings);
  }
  // Runs alone tell a runtime's constants from an engine's only if they have several of both.
  problem.measures_bands = engines.size() > 1 && runtimes.size() > 1 && serving > 0;
  if (problem.measures_bands || serving < problem.rows.size())
    add_runtime_keys(problem, runtimes, catalog, settings);

  const auto predict = [runs, keys = problem.keys, all = problem.rows](
                           bool roughly, const KeyValues& values, const std::vector<std::size_t>& chosen) {
    for (std::size_t key = 0; key < values.size(); ++key) {
      const Target& target = keys[key].target;
      runs->catalog =
          runs->catalog.with(target.kind, target.name, keys[key].path, keys[key].exact_text(values[key]));
    }
    std::vector<const FitRow*> predicted;
    predicted.reserve(chosen.size());
    for (const std::size_t row : chosen) predicted.push_back(&all[row]);
    std::vector<double> seconds;
    for (const std::vector<double>& row : runs->predict(predicted, roughly))
      seconds.insert(seconds.end(), row.begin(), row.end());
    return seconds;
  };
  problem.predict = std::bind_front(predict, false);
  problem.predict_roughly = std::bind_front(predict, true);
  return problem;
}

}  // namespace racksim::calibrate
