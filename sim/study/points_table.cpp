#include "sim/study/points_table.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <ranges>

#include <fmt/core.h>

namespace racksim {
namespace {

/// Numeric columns in the order first met; a point that lacks a figure has NaN.
class Figures {
 public:
  explicit Figures(std::size_t rows) : rows_{rows} {}

  void set(std::size_t row, const std::string& name, const char* unit, std::optional<double> value) {
    const auto [place, added] = places_.try_emplace(name, columns_.size());
    if (added) columns_.push_back({name, unit, std::vector<double>(rows_, NAN)});
    std::get<std::vector<double>>(columns_[place->second].values)[row] = value.value_or(NAN);
  }

  void move_into(Table& table) { std::ranges::move(columns_, std::back_inserter(table.columns)); }

 private:
  std::size_t rows_;
  std::map<std::string, std::size_t> places_;
  std::vector<Column> columns_;
};

void add_metric(Figures& figures, std::size_t row, const std::string& prefix, const MetricSummary& metric) {
  figures.set(row, prefix + "_mean_s", "s", metric.mean);
  for (std::size_t i = 0; i < reported_percentiles.size(); ++i) {
    const std::string name = fmt::format("{}_{}", prefix, reported_percentiles.at(i).name);
    figures.set(row, name + "_s", "s", metric.percentiles.at(i));
    if (!reported_percentiles.at(i).has_interval) continue;
    const Interval interval = metric.intervals.at(i).value_or(Interval{NAN, NAN});
    figures.set(row, name + "_low_s", "s", interval.low);
    figures.set(row, name + "_high_s", "s", interval.high);
  }
  figures.set(row, prefix + "_max_s", "s", metric.max);
}

void add_workload(Figures& figures, std::size_t row, const WorkloadSummary& workload) {
  const auto name = [&](std::string_view figure) { return fmt::format("{}.{}", workload.name, figure); };
  figures.set(row, name("offered"), "requests", workload.offered);
  for (std::size_t i = 0; i < outcome_names.size(); ++i)
    figures.set(row, name(outcome_names.at(i)), "requests", workload.outcomes.at(i));
  figures.set(row, name("offered_per_s"), "1/s", workload.offered_per_s);
  figures.set(row, name("throughput_per_s"), "1/s", workload.throughput_per_s);
  figures.set(row, name("goodput_per_s"), "1/s", workload.goodput_per_s);
  figures.set(row, name("output_tokens_per_s"), "tokens/s", workload.output_tokens_per_s);
  figures.set(row, name("overloaded"), "1", workload.overloaded);
  figures.set(row, name("slo_met"), "1", workload.slo_met);
  for (std::size_t i = 0; i < metric_names.size(); ++i)
    add_metric(figures, row, name(metric_names.at(i)), workload.metrics.at(i));
}

void add_power(Figures& figures, std::size_t row, const RunResult& result) {
  if (const std::optional<PowerSummary>& power = result.power) {
    figures.set(row, "energy_j", "J", power->energy_j);
    figures.set(row, "joules_per_token", "J/token", power->joules_per_token);
    figures.set(row, "mean_power_w", "W", power->mean_w);
    figures.set(row, "peak_power_w", "W", power->peak_w);
    if (power->headroom) figures.set(row, "power_headroom", "1", power->headroom);
  }
  if (const std::optional<HeatSummary>& heat = result.heat) {
    figures.set(row, "hottest_die_c", "C", heat->die_c);
    figures.set(row, "hottest_hbm_c", "C", heat->hbm_c);
    figures.set(row, "throttled_devices", "devices", heat->throttled_devices);
  }
  if (const std::optional<CostSummary>& cost = result.cost) {
    figures.set(row, "usd_per_hour", "USD/h", cost->usd_per_hour);
    figures.set(row, "usd_per_million_tokens", "USD", cost->usd_per_million_tokens);
  }
}

/// Numbers if every value is a plain number, else the text as written.
void add_parameter(Table& table, const std::string& path, const std::vector<PointResult>& points) {
  std::vector<std::string> texts;
  std::vector<double> numbers;
  for (const PointResult& each : points) {
    const std::string& text = texts.emplace_back(value_at(each.point, path));
    double number = NAN;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ptr == text.data() + text.size())
      numbers.push_back(number);
  }
  if (numbers.size() == texts.size()) {
    table.add(path, "1", std::move(numbers));
  } else {
    table.add(path, "text", std::move(texts));
  }
}

/// A column for each deployment; it is empty where a point lacks that deployment.
void add_calibrations(Table& table, const std::vector<PointResult>& points) {
  std::map<std::string, std::vector<std::string>> columns;
  for (std::size_t row = 0; row < points.size(); ++row) {
    const std::optional<RunResult>& result = points[row].result;
    if (!result) continue;
    for (const DeploymentSummary& deployment : result->deployments)
      columns.try_emplace(deployment.name, points.size()).first->second[row] = deployment.basis.word();
  }
  for (auto& [name, words] : columns) table.add(name + ".calibration", "text", std::move(words));
}

/// Every path that some point changes, in the order first met.
std::vector<std::string> changed_paths(const std::vector<PointResult>& points) {
  std::vector<std::string> paths;
  for (const PointResult& each : points) {
    for (const Change& change : each.point.changes) {
      if (std::ranges::find(paths, change.path) == paths.end()) paths.push_back(change.path);
    }
  }
  return paths;
}

}  // namespace

Table points_table(const std::vector<PointResult>& points) {
  std::vector<std::int64_t> numbers;
  std::vector<std::string> cases;
  std::vector<std::int64_t> replications;
  std::vector<std::string> errors;
  Figures figures{points.size()};
  for (const PointResult& each : points) {
    const std::size_t row = numbers.size();
    numbers.push_back(static_cast<std::int64_t>(row));
    cases.push_back(each.point.case_name);
    replications.push_back(static_cast<std::int64_t>(each.point.replication));
    errors.push_back(each.error);
    if (!each.result) continue;
    figures.set(row, "simulated_s", "s", each.result->simulated_s);
    for (const WorkloadSummary& workload : each.result->workloads) add_workload(figures, row, workload);
    for (const TrafficSummary& traffic : each.result->traffic)
      add_metric(figures, row, traffic.name + (traffic.training ? ".step_time" : ".duration"),
                 traffic.duration);
    add_power(figures, row, *each.result);
  }
  Table table{"points"};
  table.add("point", "1", std::move(numbers));
  table.add("case", "text", std::move(cases));
  table.add("replication", "1", std::move(replications));
  for (const std::string& path : changed_paths(points)) add_parameter(table, path, points);
  table.add("error", "text", std::move(errors));
  figures.move_into(table);
  add_calibrations(table, points);
  return table;
}

std::string value_at(const SweepPoint& point, const std::string& path) {
  for (const Change& change : std::views::reverse(point.changes)) {
    if (change.path == path) return to_inline_yaml(change.value);
  }
  return "";
}

}  // namespace racksim
