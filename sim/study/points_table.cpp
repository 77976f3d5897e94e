#include "sim/study/points_table.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/core.h>

namespace racksim {
namespace {

struct Figures {
  std::vector<PointFigure> list;

  void set(std::string name, const char* unit, std::optional<double> value) {
    list.push_back({std::move(name), unit, value});
  }
};

/// In the order first met; a point that lacks a figure has NaN.
void add_figures(Table& table, const std::vector<PointRecord>& points) {
  std::map<std::string, std::size_t> places;
  for (std::size_t row = 0; row < points.size(); ++row) {
    for (const PointFigure& figure : points[row].figures) {
      const auto [place, added] = places.try_emplace(figure.name, table.columns.size());
      if (added) table.add(figure.name, figure.unit, std::vector<double>(points.size(), NAN));
      std::get<std::vector<double>>(table.columns[place->second].values)[row] = figure.value.value_or(NAN);
    }
  }
}

void add_metric(Figures& figures, const std::string& prefix, const MetricSummary& metric) {
  figures.set(prefix + "_mean_s", "s", metric.mean);
  for (std::size_t i = 0; i < reported_percentiles.size(); ++i) {
    const std::string name = fmt::format("{}_{}", prefix, reported_percentiles.at(i).name);
    figures.set(name + "_s", "s", metric.percentiles.at(i));
    if (!reported_percentiles.at(i).has_interval) continue;
    const Interval interval = metric.intervals.at(i).value_or(Interval{NAN, NAN});
    figures.set(name + "_low_s", "s", interval.low);
    figures.set(name + "_high_s", "s", interval.high);
  }
  figures.set(prefix + "_max_s", "s", metric.max);
}

void add_workload(Figures& figures, const WorkloadSummary& workload) {
  const auto name = [&](std::string_view figure) { return fmt::format("{}.{}", workload.name, figure); };
  figures.set(name("offered"), "requests", workload.offered);
  for (std::size_t i = 0; i < outcome_names.size(); ++i)
    figures.set(name(outcome_names.at(i)), "requests", workload.outcomes.at(i));
  figures.set(name("offered_per_s"), "1/s", workload.offered_per_s);
  figures.set(name("throughput_per_s"), "1/s", workload.throughput_per_s);
  figures.set(name("goodput_per_s"), "1/s", workload.goodput_per_s);
  figures.set(name("output_tokens_per_s"), "tokens/s", workload.output_tokens_per_s);
  figures.set(name("overloaded"), "1", workload.overloaded);
  figures.set(name("slo_met"), "1", workload.slo_met);
  for (std::size_t i = 0; i < metric_names.size(); ++i)
    add_metric(figures, name(metric_names.at(i)), workload.metrics.at(i));
}

void add_power(Figures& figures, const RunResult& result) {
  if (const std::optional<PowerSummary>& power = result.power) {
    figures.set("energy_j", "J", power->energy_j);
    figures.set("joules_per_token", "J/token", power->joules_per_token);
    figures.set("mean_power_w", "W", power->mean_w);
    figures.set("peak_power_w", "W", power->peak_w);
    if (power->headroom) figures.set("power_headroom", "1", power->headroom);
  }
  if (const std::optional<HeatSummary>& heat = result.heat) {
    figures.set("hottest_die_c", "C", heat->die_c);
    figures.set("hottest_hbm_c", "C", heat->hbm_c);
    figures.set("throttled_devices", "devices", heat->throttled_devices);
  }
  if (const std::optional<CostSummary>& cost = result.cost) {
    figures.set("usd_per_hour", "USD/h", cost->usd_per_hour);
    figures.set("usd_per_million_tokens", "USD", cost->usd_per_million_tokens);
  }
}

/// Numbers if every value is a plain number, else the text as written.
void add_parameter(Table& table, const std::string& path, const std::vector<PointRecord>& points) {
  std::vector<std::string> texts;
  std::vector<double> numbers;
  for (const PointRecord& each : points) {
    const std::string& text = texts.emplace_back(each.value_at(path));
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
void add_calibrations(Table& table, const std::vector<PointRecord>& points) {
  std::map<std::string, std::vector<std::string>> columns;
  for (std::size_t row = 0; row < points.size(); ++row) {
    for (const auto& [deployment, word] : points[row].calibrations)
      columns.try_emplace(deployment, points.size()).first->second[row] = word;
  }
  for (auto& [name, words] : columns) table.add(name + ".calibration", "text", std::move(words));
}

/// Every path that some point changes, in the order first met.
std::vector<std::string> changed_paths(const std::vector<PointRecord>& points) {
  std::vector<std::string> paths;
  for (const PointRecord& each : points) {
    for (const auto& [path, value] : each.parameters) {
      if (std::ranges::find(paths, path) == paths.end()) paths.push_back(path);
    }
  }
  return paths;
}

}  // namespace

std::vector<PointFigure> point_figures(const RunResult& result) {
  Figures figures;
  figures.set("simulated_s", "s", result.simulated_s);
  for (const WorkloadSummary& workload : result.workloads) add_workload(figures, workload);
  for (const TrafficSummary& traffic : result.traffic)
    add_metric(figures, traffic.name + (traffic.training ? ".step_time" : ".duration"), traffic.duration);
  add_power(figures, result);
  return std::move(figures.list);
}

Table points_table(const std::vector<PointRecord>& points) {
  std::vector<std::int64_t> numbers;
  std::vector<std::string> cases;
  std::vector<std::int64_t> replications;
  std::vector<std::string> errors;
  for (const PointRecord& each : points) {
    numbers.push_back(static_cast<std::int64_t>(each.point));
    cases.push_back(each.case_name);
    replications.push_back(static_cast<std::int64_t>(each.replication));
    errors.push_back(each.error);
  }
  Table table{"points"};
  table.add("point", "1", std::move(numbers));
  table.add("case", "text", std::move(cases));
  table.add("replication", "1", std::move(replications));
  for (const std::string& path : changed_paths(points)) add_parameter(table, path, points);
  table.add("error", "text", std::move(errors));
  add_figures(table, points);
  add_calibrations(table, points);
  return table;
}

Table points_table(const std::vector<PointResult>& points) {
  std::vector<PointRecord> records;
  records.reserve(points.size());
  for (const PointResult& each : points) records.push_back(record_of(records.size(), each));
  return points_table(records);
}

}  // namespace racksim
