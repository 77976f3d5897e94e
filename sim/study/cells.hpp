#pragma once

#include <cstdint>
#include <functional>
#include <iterator>
#include <type_traits>
#include <vector>

namespace racksim {

/// A table's column: `cell`, which may be a member, of each row. Flags and whole numbers become `int64_t`.
auto cells_of(const auto& rows, const auto& cell) {
  using Cell = std::decay_t<decltype(std::invoke(cell, *std::begin(rows)))>;
  using Stored = std::conditional_t<std::is_integral_v<Cell>, std::int64_t, Cell>;
  std::vector<Stored> cells;
  cells.reserve(std::size(rows));
  for (const auto& row : rows) cells.push_back(static_cast<Stored>(std::invoke(cell, row)));
  return cells;
}

}  // namespace racksim
