#include "sim/study/study_report.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/core/text.hpp"
#include "sim/output/grid.hpp"
#include "sim/output/json.hpp"
#include "sim/output/run_report.hpp"
#include "sim/study/points_table.hpp"

namespace racksim {
namespace {

constexpr std::size_t p50 = 0;
constexpr std::size_t p95 = 1;
constexpr std::size_t p99 = 2;

std::string verdict_cell(const WorkloadSummary& workload) {
  if (!workload.slo_met) return "none";
  return *workload.slo_met ? "met" : "MISSED";
}

/// The last part of a path, or as much more as tells it from the others.
std::string short_name(const std::string& path, const std::vector<std::string>& paths) {
  for (std::size_t dot = path.rfind('.'); dot != std::string::npos && dot > 0;
       dot = path.rfind('.', dot - 1)) {
    const std::string ending = path.substr(dot);
    if (std::ranges::count_if(paths, [&](const std::string& other) { return other.ends_with(ending); }) == 1)
      return ending.substr(1);
  }
  return path;
}

GridRow figures_of(const WorkloadSummary& workload) {
  const auto lost = static_cast<double>(workload.offered - workload.count(Outcome::completed));
  return {workload.name,
          rate_cell(workload.goodput_per_s),
          workload.offered > 0 ? share_cell(lost / static_cast<double>(workload.offered)) : "n/a",
          seconds_cell(workload.metric(Metric::latency).percentiles[p50]),
          seconds_cell(workload.metric(Metric::latency).percentiles[p95]),
          seconds_cell(workload.metric(Metric::latency).percentiles[p99]),
          seconds_cell(workload.metric(Metric::ttft).percentiles[p99]),
          seconds_cell(workload.metric(Metric::tpot).percentiles[p99]),
          verdict_cell(workload),
          workload.overloaded ? "overloaded" : ""};
}

GridRow figures_of(const TrafficSummary& traffic) {
  const auto& percentiles = traffic.duration.percentiles;
  return {traffic.name,
          "",
          "",
          seconds_cell(percentiles[p50]),
          seconds_cell(percentiles[p95]),
          seconds_cell(percentiles[p99])};
}

/// The figures of one thing, such as a workload, in each candidate.
template <class Summary>
class SideBySide {
 public:
  SideBySide(const std::vector<Candidate>& candidates, std::vector<Summary> RunResult::* list,
             const std::string& name)
      : rows_{{""}} {
    for (const Candidate& candidate : candidates) {
      const auto found = std::ranges::find(candidate.result.*list, name, &Summary::name);
      if (found == (candidate.result.*list).end()) continue;
      summaries_.push_back(&*found);
      rows_.front().insert(rows_.front().end(), {"  " + candidate.name, ""});
    }
  }

  void add_text(std::string title, const std::function<std::string(const Summary&)>& cell) {
    GridRow& row = rows_.emplace_back(GridRow{std::move(title)});
    for (const Summary* summary : summaries_) row.insert(row.end(), {cell(*summary), ""});
  }

  /// Beside each figure but the first stands its change from the first.
  void add_figure(std::string title, const std::function<std::optional<double>(const Summary&)>& figure,
                  std::string (*cell)(std::optional<double>)) {
    GridRow& row = rows_.emplace_back(GridRow{std::move(title)});
    const double first = figure(*summaries_.front()).value_or(0);
    for (const Summary* summary : summaries_) {
      const std::optional<double> value = figure(*summary);
      const bool differs = summary != summaries_.front() && value && first > 0;
      row.insert(row.end(),
                 {cell(value), differs ? fmt::format("{:+.1f}%", 100 * (*value / first - 1)) : ""});
    }
  }

  void add_percentiles(std::string_view title,
                       const std::function<const MetricSummary&(const Summary&)>& metric) {
    for (const std::size_t i : {p50, p95, p99}) {
      add_figure(
          fmt::format("{} {}", title, reported_percentiles.at(i).name),
          [&](const Summary& summary) { return metric(summary).percentiles.at(i); }, seconds_cell);
    }
  }

  [[nodiscard]] std::string text() const { return render_grid(rows_, 1); }

 private:
  std::vector<const Summary*> summaries_;
  std::vector<GridRow> rows_;
};

std::string compare_workload(const std::vector<Candidate>& candidates, const WorkloadSummary& first) {
  SideBySide table{candidates, &RunResult::workloads, first.name};
  table.add_text("completed",
                 [](const WorkloadSummary& each) { return format_count(each.count(Outcome::completed)); });
  table.add_text("not completed", [](const WorkloadSummary& each) {
    return format_count(each.offered - each.count(Outcome::completed));
  });
  table.add_figure("goodput", &WorkloadSummary::goodput_per_s, rate_cell);
  for (const Metric metric : {Metric::latency, Metric::ttft, Metric::tpot}) {
    if (metric != Metric::latency && !first.has_tokens) continue;
    table.add_percentiles(
        metric_titles.at(static_cast<std::size_t>(metric)),
        [&](const WorkloadSummary& each) -> const MetricSummary& { return each.metric(metric); });
  }
  table.add_text("SLO", verdict_cell);
  return fmt::format("\nWorkload {}\n{}", first.name, table.text());
}

/// Each deployment's basis once, with its points unless it has them all.
std::string bases_of(const std::vector<PointRecord>& points) {
  std::map<std::string, std::vector<std::string>> holders;
  std::size_t fitting = 0;
  for (const PointRecord& each : points) {
    fitting += each.error.empty() ? 1 : 0;
    for (const std::string& line : each.basis_lines) holders[line].push_back(std::to_string(each.point));
  }
  std::string text;
  for (const auto& [line, indices] : holders) {
    const std::string which =
        fmt::format(", at {} {}", indices.size() == 1 ? "point" : "points", join(indices));
    text += fmt::format("  {}{}\n", line, indices.size() == fitting ? "" : which);
  }
  return text.empty() ? "" : "\n" + text;
}

}  // namespace

std::vector<GridRow> sweep_rows(const RunResult& result) {
  std::vector<GridRow> rows;
  rows.reserve(result.workloads.size() + result.traffic.size());
  for (const WorkloadSummary& workload : result.workloads) rows.push_back(figures_of(workload));
  for (const TrafficSummary& traffic : result.traffic) {
    if (traffic.training || result.workloads.empty()) rows.push_back(figures_of(traffic));
  }
  return rows;
}

std::string sweep_report(const std::vector<std::string>& paths, const std::vector<PointRecord>& points) {
  if (points.empty()) return "This shard has no points.\n";
  const bool replicated = std::ranges::max(points, {}, &PointRecord::replication).replication > 0;
  std::vector<GridRow> rows{
      {"point", points.front().case_name.empty() ? "" : "case", replicated ? "replication" : ""}};
  for (const std::string& path : paths) rows.front().push_back(short_name(path, paths));
  const std::size_t labels = rows.front().size() + 1;
  rows.front().insert(rows.front().end(),
                      {"workload", "goodput", "lost", "p50", "p95", "p99", "TTFT p99", "TPOT p99", "SLO"});
  std::string errors;
  for (const PointRecord& each : points) {
    GridRow label{std::to_string(each.point), each.case_name,
                  replicated ? std::to_string(each.replication) : ""};
    for (const std::string& path : paths) label.push_back(each.value_at(path));
    const auto add_row = [&](const GridRow& figures) {
      std::ranges::copy(figures, std::back_inserter(rows.emplace_back(label)));
    };
    std::ranges::for_each(each.report_rows, add_row);
    if (each.error.empty()) continue;
    add_row({"no fit"});
    errors += fmt::format("point {}: {}\n", each.point, each.error);
  }
  return render_grid(rows, labels) + bases_of(points) + (errors.empty() ? "" : "\n" + errors);
}

std::string sweep_json(const std::vector<PointRecord>& points) {
  Json json = json_document();
  json["points"] = Json::array();
  for (const PointRecord& each : points) json["points"].push_back(Json::parse(each.json));
  return json_text(json);
}

std::string comparison_report(const std::vector<Candidate>& candidates) {
  std::vector<GridRow> systems;
  systems.reserve(candidates.size());
  for (const Candidate& candidate : candidates) {
    systems.push_back({candidate.name, system_line(candidate.scenario)});
    for (const DeploymentSummary& deployment : candidate.result.deployments)
      systems.push_back({"", basis_line(deployment)});
  }
  const RunResult& first = candidates.front().result;
  std::string text =
      fmt::format("Candidates on the same requests, from seed {}; changes are from the first\n{}", first.seed,
                  render_grid(systems));
  for (const WorkloadSummary& workload : first.workloads) text += compare_workload(candidates, workload);
  for (const TrafficSummary& traffic : first.traffic) {
    SideBySide table{candidates, &RunResult::traffic, traffic.name};
    table.add_percentiles(traffic.training ? "step time" : "duration", &TrafficSummary::duration);
    text += fmt::format("\nTraffic {}\n{}", traffic.name, table.text());
  }
  return text;
}

Json comparison_document(const std::vector<Candidate>& candidates) {
  Json json = json_document();
  for (const Candidate& candidate : candidates)
    json["candidates"].push_back({{"name", candidate.name}, {"result", to_json(candidate.result)}});
  return json;
}

}  // namespace racksim
