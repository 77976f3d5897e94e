#pragma once

#include <functional>
#include <iterator>
#include <type_traits>
#include <vector>

namespace racksim {

/// A table's column: `cell`, which may be a member, of each row.
auto cells_of(const auto& rows, const auto& cell) {
  std::vector<std::decay_t<decltype(std::invoke(cell, *std::begin(rows)))>> cells;
  cells.reserve(std::size(rows));
  for (const auto& row : rows) cells.push_back(std::invoke(cell, row));
  return cells;
}

}  // namespace racksim
