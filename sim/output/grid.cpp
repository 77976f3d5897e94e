#include "sim/output/grid.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "sim/core/text.hpp"

namespace racksim {

std::string render_grid(const std::vector<GridRow>& rows, std::size_t left_columns) {
  std::vector<std::size_t> widths;
  for (const GridRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const GridRow& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - row[column].size(), ' ');
      if (widths[column] > 0)
        line += "  " + (column < left_columns ? row[column] + padding : padding + row[column]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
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
