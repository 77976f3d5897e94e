#include "sim/study/sweep/point_record.hpp"

#include <cmath>
#include <ranges>

#include <nlohmann/json.hpp>

#include "sim/output/json.hpp"
#include "sim/output/run_report.hpp"
#include "sim/study/sweep/points_table.hpp"
#include "sim/study/sweep/report.hpp"

namespace racksim::sweep {
namespace {

std::string json_of(std::size_t index, const PointResult& each) {
  Json point{{"point", index}, {"parameters", Json::object()}, {"replication", each.point.replication}};
  for (const Change& change : each.point.changes) point["parameters"][change.path] = to_json(change.value);
  if (!each.point.case_name.empty()) point["case"] = each.point.case_name;
  point[each.trial.result ? "result" : "error"] =
      each.trial.result ? to_json(*each.trial.result) : Json(each.trial.error);
  return json_line(point);
}

/// Calls `visit(name, member)` for each member that is written as it is.
void for_each_plain(auto& record, const auto& visit) {
  visit("point", record.point);
  visit("case", record.case_name);
  visit("replication", record.replication);
  visit("parameters", record.parameters);
  visit("error", record.error);
  visit("calibrations", record.calibrations);
  visit("report_rows", record.report_rows);
  visit("basis_lines", record.basis_lines);
  visit("warnings", record.warnings);
  visit("missed_an_slo", record.missed_an_slo);
}

}  // namespace

std::string PointRecord::value_at(const std::string& path) const {
  for (const auto& [changed, value] : std::views::reverse(parameters)) {
    if (changed == path) return value;
  }
  return "";
}

PointRecord record_of(std::size_t index, const PointResult& point) {
  PointRecord record{index, point.point.case_name, point.point.replication,
                     {},    point.trial.error,     json_of(index, point)};
  record.parameters.reserve(point.point.changes.size());
  for (const Change& change : point.point.changes)
    record.parameters.emplace_back(change.path, to_inline_yaml(change.value));
  if (!point.trial.result) return record;
  const RunResult& result = *point.trial.result;
  record.figures = point_figures(result);
  record.report_rows = sweep_rows(result);
  record.warnings = result.warnings;
  record.missed_an_slo = result.missed_an_slo();
  for (const DeploymentSummary& deployment : result.deployments) {
    record.calibrations.emplace_back(deployment.name, deployment.basis.word());
    record.basis_lines.push_back(basis_line(deployment));
  }
  return record;
}

std::string record_line(const PointRecord& record) {
  Json json{{"json", Json::parse(record.json)}, {"figures", Json::array()}};
  for_each_plain(record, [&](const char* name, const auto& member) { json[name] = member; });
  if (record.request_rows > 0) json["request_rows"] = record.request_rows;
  for (const PointFigure& figure : record.figures)
    json["figures"].push_back(Json::array({figure.name, figure.unit, figure.value.value_or(NAN)}));
  return json_line(json);
}

std::optional<PointRecord> parse_record(const std::string& line) {
  try {
    const Json json = Json::parse(line);
    PointRecord record{.json = json_line(json.at("json"))};
    for_each_plain(record, [&](const char* name, auto& member) { json.at(name).get_to(member); });
    record.request_rows = json.value("request_rows", std::size_t{0});
    for (const Json& figure : json.at("figures")) {
      const Json& value = figure.at(2);
      record.figures.push_back(
          {figure.at(0), figure.at(1), value.is_null() ? std::nullopt : std::optional{value.get<double>()}});
    }
    return record;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace racksim::sweep
