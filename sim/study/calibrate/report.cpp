#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/core/text.hpp"
#include "sim/output/grid.hpp"
#include "sim/output/json.hpp"
#include "sim/study/calibrate/calibrate.hpp"

namespace racksim::calibrate {
namespace {

GridRow error_row(const ErrorLine& line) {
  const auto cell = [](const ErrorSpread& error) {
    return fmt::format("{:.1f}% ({:.0f}%)", 100 * error.median, 100 * error.p90);
  };
  return {line.name, std::to_string(line.values), cell(line.before), cell(line.fitted), cell(line.held_out)};
}

std::string groupings_report(const CrossValidation& validation) {
  std::vector<GridRow> rows{{"median error, leaving out each"}};
  for (const ErrorLine& line : validation.metrics) rows.push_back({line.name});
  for (const auto& [grouping, lines] : validation.by_grouping) {
    rows.front().push_back(grouping);
    for (std::size_t row = 1; const ErrorLine& line : lines)
      rows[row++].push_back(fmt::format("{:.1f}%", 100 * line.held_out.median));
  }
  return validation.by_grouping.empty() ? "" : render_grid(rows, 1) + "\n";
}

std::string fit_report(const EntryFit& fit) {
  constexpr std::size_t most_groups_shown = 12;
  std::vector<GridRow> keys{{"", "before", "after"}};
  for (const KeyChange& key : fit.keys)
    keys.push_back({fit.name_of(key), key.before, key.after.empty() ? "not fitted" : key.after});
  const CrossValidation& validation = fit.validation;
  std::vector<GridRow> errors{{"median error (p90)", "values", "before", "fitted", "left out"},
                              error_row(validation.all)};
  if (fit.kind == MeasurementKind::serving) {
    for (const ErrorLine& line : validation.metrics) errors.push_back(error_row(line));
  }
  if (validation.groups.size() <= most_groups_shown) {
    for (const ErrorLine& line : validation.groups) errors.push_back(error_row(line));
  }
  return fmt::format("{}: {} {} rows of {}; {} left out in turn\n\n{}\n{}\n{}", fit.title(), fit.rows,
                     kind_name(fit.kind), join(fit.devices), validation.what_was_held_out(),
                     render_grid(keys, 1), render_grid(errors, 1), groupings_report(validation));
}

Json error_json(const ErrorLine& line) {
  const auto spread = [](const ErrorSpread& error) {
    return Json{{"median", error.median}, {"p90", error.p90}, {"bias", error.bias}};
  };
  return {{"values", line.values},
          {"before", spread(line.before)},
          {"fitted", spread(line.fitted)},
          {"left_out", spread(line.held_out)}};
}

Json errors_json(const std::vector<ErrorLine>& lines) {
  Json json = Json::object();
  for (const ErrorLine& line : lines) json[line.name] = error_json(line);
  return json;
}

}  // namespace

std::string calibration_report(const Calibration& calibration) {
  std::string text;
  for (const EntryFit& fit : calibration.fits) text += fit_report(fit);
  for (const std::string& file : calibration.files) text += fmt::format("Wrote {}\n", file);
  return calibration.files.empty()
             ? text + "Nothing was written; -o DIR writes the entries for --catalog DIR.\n"
             : text;
}

std::string calibration_json(const Calibration& calibration) {
  Json json = json_document("calibrate");
  json["fits"] = Json::array();
  for (const EntryFit& fit : calibration.fits) {
    Json keys = Json::object();
    for (const KeyChange& key : fit.keys)
      keys[fit.name_of(key)] = {{"before", key.before},
                                {"after", key.after.empty() ? Json{} : Json(key.after)}};
    const CrossValidation& validation = fit.validation;
    json["fits"].push_back({{"kind", fit.target.kind},
                            {"name", fit.target.name},
                            {"measurements", kind_name(fit.kind)},
                            {"rows", fit.rows},
                            {"devices", fit.devices},
                            {"keys", keys},
                            {"left_out_by", validation.grouping.empty() ? "row" : validation.grouping},
                            {"folds", validation.folds},
                            {"error", error_json(validation.all)},
                            {"error_by_metric", errors_json(validation.metrics)},
                            {"error_by_group", errors_json(validation.groups)}});
    Json& last = json["fits"].back();
    for (const auto& [grouping, lines] : validation.by_grouping)
      last["error_by_grouping"][grouping] = errors_json(lines);
    for (const HeldOutValue& each : validation.values) {
      last["ratios"].push_back({{"file", each.origin.file},
                                {"line", each.origin.line},
                                {"metric", each.metric},
                                {"fitted", each.fitted},
                                {"left_out", each.held_out}});
    }
  }
  json["files"] = calibration.files;
  json["warnings"] = calibration.warnings;
  return json_text(json);
}

}  // namespace racksim::calibrate
