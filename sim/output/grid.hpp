// Text in aligned columns.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace racksim {

using GridRow = std::vector<std::string>;

/// Each line is indented by two spaces. The first `left_columns` are aligned left and the others right.
std::string render_grid(const std::vector<GridRow>& rows, std::size_t left_columns = SIZE_MAX);

/// The same for rows too many to hold: `measure` each of them, and then ask for each one's `line`.
class GridLayout {
 public:
  void measure(const GridRow& row);
  [[nodiscard]] std::string line(const GridRow& row, std::size_t left_columns) const;

 private:
  std::vector<std::size_t> widths_;
};

/// Cells for figures that may be absent, which show as `n/a`.
std::string seconds_cell(std::optional<double> seconds);
std::string rate_cell(std::optional<double> per_second);
std::string share_cell(std::optional<double> share);

}  // namespace racksim
