#include <map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/core/text.hpp"
#include "sim/output/grid.hpp"
#include "sim/output/json.hpp"
#include "sim/output/json_values.hpp"
#include "sim/study/validate/validate.hpp"

namespace racksim::validate {
namespace {

struct ColumnErrors {
  std::vector<double> ratios;
  std::int64_t banded = 0;
  std::int64_t within_band = 0;
};
using ErrorsByColumn = std::map<std::string_view, ColumnErrors>;

void tally(ErrorsByColumn& errors, const PredictedRow& row) {
  for (const auto& [column, predicted, measured, band] : row.figures) {
    if (!predicted || !measured) continue;
    const double ratio = *predicted / *measured;
    ColumnErrors& own = errors[column];
    own.ratios.push_back(ratio);
    own.banded += band ? 1 : 0;
    own.within_band += band && band->low <= 1 / ratio && 1 / ratio <= band->high ? 1 : 0;
  }
}

ErrorsByColumn errors_of(const std::vector<PredictedRow>& rows) {
  ErrorsByColumn errors;
  for (const PredictedRow& row : rows) tally(errors, row);
  return errors;
}

std::optional<double> coverage(const ColumnErrors& errors) {
  return errors.banded > 0 ? std::optional{real(errors.within_band) / real(errors.banded)} : std::nullopt;
}

std::string signed_share(double share) { return fmt::format("{:+.0f}%", 100 * share); }

constexpr std::array<std::string_view, 6> shown_columns{"ttft_mean_ms", "ttft_p99_ms",         "tpot_mean_ms",
                                                        "tpot_p99_ms",  "output_tokens_per_s", "time_us"};

/// Without the columns that are empty in every row.
std::string grid_of(std::vector<GridRow> rows, std::size_t left_columns) {
  for (std::size_t column = rows.front().size(); column-- > 0;) {
    if (std::any_of(rows.begin() + 1, rows.end(), [&](const GridRow& row) { return !row[column].empty(); }))
      continue;
    for (GridRow& row : rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
  }
  return render_grid(rows, left_columns);
}

std::string rows_report(const std::vector<PredictedRow>& rows) {
  std::vector<GridRow> grid{{"row", "predicted (error)"}};
  grid.front().insert(grid.front().end(), shown_columns.begin(), shown_columns.end());
  for (std::size_t number = 0; const PredictedRow& row : rows) {
    ++number;
    if (row.figures.empty()) continue;
    GridRow& line = grid.emplace_back(GridRow{std::to_string(number), row.stack});
    for (const std::string_view column : shown_columns) {
      const auto figure = std::ranges::find(row.figures, column, &PredictedFigure::column);
      std::string& cell = line.emplace_back();
      if (figure == row.figures.end() || !figure->predicted) continue;
      cell = format_number(*figure->predicted);
      if (figure->measured)
        cell += fmt::format(" ({})", signed_share(*figure->predicted / *figure->measured - 1));
    }
  }
  return grid.size() == 1 ? "" : grid_of(std::move(grid), 2) + "\n";
}

std::string stacks_report(const std::vector<PredictedRow>& rows) {
  std::map<std::string, std::pair<std::int64_t, ErrorsByColumn>> stacks;
  for (const PredictedRow& row : rows) {
    if (row.figures.empty()) continue;
    ++stacks[row.stack].first;
    tally(stacks[row.stack].second, row);
  }
  std::vector<GridRow> grid{{"median error (bias)", "rows"}};
  grid.front().insert(grid.front().end(), shown_columns.begin(), shown_columns.end());
  for (const auto& [stack, found] : stacks) {
    GridRow& line = grid.emplace_back(GridRow{stack, std::to_string(found.first)});
    for (const std::string_view column : shown_columns) {
      std::string& cell = line.emplace_back();
      if (!found.second.contains(column)) continue;
      const calibrate::ErrorSpread spread = calibrate::spread_of(found.second.at(column).ratios);
      cell = fmt::format("{:.0f}% ({})", 100 * spread.median, signed_share(spread.bias));
    }
  }
  return grid.size() == 1 ? "" : grid_of(std::move(grid), 1) + "\n";
}

std::string columns_report(const ErrorsByColumn& errors) {
  std::vector<GridRow> grid{{"", "rows", "median error", "p90", "bias", "within band90"}};
  for (const auto& [column, own] : errors) {
    const calibrate::ErrorSpread spread = calibrate::spread_of(own.ratios);
    grid.push_back({std::string{column}, std::to_string(own.ratios.size()), share_cell(spread.median),
                    share_cell(spread.p90), signed_share(spread.bias),
                    own.banded > 0 ? share_cell(coverage(own)) : ""});
  }
  return grid_of(std::move(grid), 1);
}

Json row_json(const PredictedRow& row) {
  Json json{{"file", row.row->origin.file}, {"line", row.row->origin.line}};
  if (!row.error.empty()) {
    json["error"] = row.error;
    return json;
  }
  json["measured"] = Json::object();
  for (const auto& [name, predicted, measured, band] : row.figures) {
    const std::string column{name};
    json["predicted"][column] = or_null(predicted);
    json["band90"][column] =
        predicted && band ? Json::array({*predicted * band->low, *predicted * band->high}) : Json();
    if (measured) json["measured"][column] = *measured;
  }
  json["unmodelled"] = row.unmodelled;
  return json;
}

}  // namespace

std::string validation_report(const std::vector<PredictedRow>& rows) {
  constexpr std::size_t most_rows_shown = 50;
  const ErrorsByColumn errors = errors_of(rows);
  std::string text =
      rows.size() <= most_rows_shown || errors.empty() ? rows_report(rows) : stacks_report(rows);
  if (!errors.empty()) text += columns_report(errors);
  std::map<std::string, std::int64_t> unmodelled;
  for (const PredictedRow& row : rows) {
    for (const std::string& flag : row.unmodelled) ++unmodelled[flag];
  }
  std::vector<std::string> flags;
  flags.reserve(unmodelled.size());
  for (const auto& [flag, count] : unmodelled)
    flags.push_back(fmt::format("{} ({})", flag, counted(count, "row")));
  if (!flags.empty()) text += fmt::format("\nNot modelled: {}\n", join(flags));
  for (const PredictedRow& row : rows) {
    if (!row.error.empty()) text += fmt::format("{}: not predicted: {}\n", row.row->origin.text(), row.error);
  }
  return text;
}

std::string validation_json(const std::vector<PredictedRow>& rows, const std::vector<std::string>& warnings) {
  Json json = json_document("validate");
  json["rows"] = Json::array();
  for (const PredictedRow& row : rows) json["rows"].push_back(row_json(row));
  json["errors"] = Json::object();
  for (const auto& [column, own] : errors_of(rows)) {
    const calibrate::ErrorSpread spread = calibrate::spread_of(own.ratios);
    json["errors"][std::string{column}] = {{"rows", own.ratios.size()},
                                           {"median", spread.median},
                                           {"p90", spread.p90},
                                           {"bias", spread.bias},
                                           {"within_band90", or_null(coverage(own))}};
  }
  json["warnings"] = warnings;
  return json_text(json);
}

}  // namespace racksim::validate
