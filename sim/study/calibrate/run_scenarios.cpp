#include "sim/study/calibrate/run_scenarios.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sim/input/yaml/merge.hpp"

namespace racksim::calibrate {
namespace {

std::string only_deployment(const std::string& scenario) {
  if (scenario.empty()) return "deployments.run";
  Node root = load_with_extends(scenario);
  drop_nulls(root);
  const Node* deployments = root.find("deployments");
  if (deployments == nullptr || !deployments->is_map() || deployments->children.size() != 1)
    throw InputError{{scenario}, "needs exactly one deployment, the one that was measured"};
  return "deployments." + deployments->children.front().key;
}

}  // namespace

RunScenarios::RunScenarios(const std::string& scenario, const Catalog& catalog)
    : catalog_{&catalog},
      blank_{scenario.empty()},
      deployment_{only_deployment(scenario)},
      file_{blank_ ? ScenarioFile{catalog} : ScenarioFile{scenario, {}, catalog}} {}

RunSettings RunScenarios::settings(const Measurement& row) const {
  return run_settings(row, deployment_, blank_, *catalog_);
}

Scenario RunScenarios::read(const Measurement& row) const {
  return file_.read({.changes = settings(row).changes});
}

std::string RunScenarios::text(const Measurement& row) const {
  if (!blank_) return read(row).resolved();
  Node root = Node::map();
  for (const Change& change : settings(row).changes) set_path(root, change.path, change.value, change.origin);
  return to_yaml(root);
}

RunFigure figure_of(const WorkloadSummary& summary, std::string_view column) {
  ErrorRange band = summary.band.value_or(ErrorBand{}).ranges.at(band_index(column));
  if (column == "output_tokens_per_s") return {summary.output_tokens_per_s, band};
  const bool whole_batch = column == "batch_ms";
  const std::string_view name = whole_batch ? "latency" : column.substr(0, column.find('_'));
  const auto which = static_cast<std::size_t>(std::ranges::find(metric_names, name) - metric_names.begin());
  const MetricSummary& metric = summary.metrics.at(which);
  std::optional<double> seconds = whole_batch ? metric.max : metric.mean;
  for (std::size_t index = 0; index < reported_percentiles.size(); ++index) {
    if (column == fmt::format("{}_{}_ms", name, reported_percentiles.at(index).name))
      seconds = metric.percentiles.at(index);
  }
  if (seconds && column.ends_with("_p99_ms"))
    band = summary.error_range(static_cast<Metric>(which), 0.99, *seconds);
  return {seconds ? std::optional{*seconds * 1e3} : std::nullopt, band};
}

std::size_t band_index(std::string_view column) {
  std::string name{column.substr(0, column.find('_'))};
  if (column.ends_with("_p99_ms")) name += "_tail";
  if (column == "batch_ms") name = "latency_tail";
  return std::min<std::size_t>(
      ErrorBand::names.size() - 1,
      static_cast<std::size_t>(std::ranges::find(ErrorBand::names, name) - ErrorBand::names.begin()));
}

}  // namespace racksim::calibrate
