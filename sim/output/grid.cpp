#include "sim/output/grid.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "sim/core/text.hpp"

namespace racksim {

void GridLayout::measure(const GridRow& row) {
  widths_.resize(std::max(widths_.size(), row.size()));
  for (std::size_t column = 0; column < row.size(); ++column)
    widths_[column] = std::max(widths_[column], row[column].size());
}

std::string GridLayout::line(const GridRow& row, std::size_t left_columns) const {
  std::string line;
  for (std::size_t column = 0; column < row.size(); ++column) {
    const std::string padding(widths_.at(column) - row[column].size(), ' ');
    if (widths_[column] > 0)
      line += "  " + (column < left_columns ? row[column] + padding : padding + row[column]);
  }
  return line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
}

std::string render_grid(const std::vector<GridRow>& rows, std::size_t left_columns) {
  GridLayout layout;
  for (const GridRow& row : rows) layout.measure(row);
  std::string text;
  for (const GridRow& row : rows) text += layout.line(row, left_columns);
  return text;
}

std::string seconds_cell(std::optional<double> seconds) {
  if (!seconds) return "n/a";
  return std::isinf(*seconds) ? "unbounded" : format_seconds(*seconds);
}

std::string rate_cell(std::optional<double> per_second) {
  return per_second ? format_number(*per_second) + "/s" : "n/a";
}

std::string share_cell(std::optional<double> share) {
  if (!share) return "n/a";
  if (*share > 0 && *share < 0.0005) return "<0.1%";
  return *share > 0.9995 && *share < 1 - 1e-9 ? ">99.9%" : fmt::format("{:.1f}%", 100 * *share);
}

}  // namespace racksim
