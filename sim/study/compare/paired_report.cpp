#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/output/grid.hpp"
#include "sim/study/compare/report.hpp"

namespace racksim::compare {
namespace {

std::string change_cell(double change, bool is_rate) {
  return (change < 0 ? "-" : "+") + (is_rate ? rate_cell(std::abs(change)) : seconds_cell(std::abs(change)));
}

std::string verdict_of(const PairedDifference& each) {
  if (each.interval.low == 0 && each.interval.high == 0) return "the same";
  if (!each.is_real()) return "within noise";
  return (each.mean > 0) == each.figure.is_rate() ? "really better" : "really worse";
}

}  // namespace

std::string paired_report(const PairedStudy& study, const std::string& first_candidate) {
  if (study.differences.empty()) return "";
  std::vector<GridRow> rows{{"", "", "", "change", "95% interval"}};
  for (const PairedDifference& each : study.differences) {
    const bool is_rate = each.figure.is_rate();
    if (!is_rate && each.figure.percentile != "p99") continue;
    rows.push_back({each.candidate, each.of, each.figure.title, change_cell(each.mean, is_rate),
                    fmt::format("[{}, {}]", change_cell(each.interval.low, is_rate),
                                change_cell(each.interval.high, is_rate)),
                    verdict_of(each) + (each.unlike_requests ? ", but only one loses requests" : "")});
  }
  std::vector<GridRow> verdicts;
  verdicts.reserve(study.slo_met.size());
  for (const auto& [name, met] : study.slo_met)
    verdicts.push_back({name, fmt::format("meets its SLOs on {} of {} seeds", met, study.replications)});
  return fmt::format(
      "\nIs it real? Mean changes from {} over {} seeds, each with the same requests for all\n{}{}{}",
      first_candidate, study.replications, render_grid(rows), verdicts.empty() ? "" : "\n",
      render_grid(verdicts));
}

std::vector<std::string> paired_warnings(const PairedStudy& study) {
  std::vector<std::string> warnings;
  for (const auto& [name, met] : study.slo_met) {
    if (met > 0 && met < study.replications)
      warnings.push_back(
          fmt::format("{}: it meets its SLOs on only {} of {} seeds", name, met, study.replications));
  }
  return warnings;
}

Table differences_table(const PairedStudy& study) {
  Table table{"differences"};
  const auto add = [&](const char* name, const char* unit, const auto& cell) {
    table.add(name, unit, cells_of(study.differences, cell));
  };
  add("case", "text", &PairedDifference::candidate);
  add("of", "text", &PairedDifference::of);
  add("metric", "text", [](const PairedDifference& each) { return each.figure.metric; });
  add("percentile", "text", [](const PairedDifference& each) { return each.figure.percentile; });
  const char* const as_metric = "that of the metric";
  add("baseline", as_metric, &PairedDifference::baseline);
  add("change", as_metric, &PairedDifference::mean);
  add("change_low", as_metric, [](const PairedDifference& each) { return each.interval.low; });
  add("change_high", as_metric, [](const PairedDifference& each) { return each.interval.high; });
  add("real", "1", &PairedDifference::is_real);
  return table;
}

void add_differences(Json& comparison, const PairedStudy& study) {
  comparison["replications"] = study.replications;
  for (Json& candidate : comparison["candidates"]) {
    for (const auto& [name, met] : study.slo_met) {
      if (candidate["name"] == name) candidate["slo_met_on"] = met;
    }
    for (const PairedDifference& each : study.differences) {
      if (candidate["name"] != each.candidate) continue;
      Json& metric =
          candidate["differences"][each.is_traffic ? "traffic" : "workloads"][each.of][each.figure.metric];
      (each.figure.is_rate() ? metric : metric[each.figure.percentile]) = {
          {"mean", each.mean},
          {"ci95", {each.interval.low, each.interval.high}},
          {"real", each.is_real()},
          {"baseline", each.baseline}};
    }
  }
}

}  // namespace racksim::compare
