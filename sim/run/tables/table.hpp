// Results as named columns of equal length: what a result file holds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "sim/core/error.hpp"
#include "sim/core/mapped.hpp"

namespace racksim {

/// Text that repeats, such as outcomes or node names: each row holds an index into `labels`.
struct Labels {
  std::vector<std::string> labels;
  std::vector<std::uint32_t> rows;

  [[nodiscard]] std::size_t size() const { return rows.size(); }
};

using Numbers = std::vector<double>;  ///< A missing number is NaN.
using Counts = std::vector<std::int64_t>;
using Texts = std::vector<std::string>;

struct Column {
  std::string name;
  std::string unit;  ///< `s`, `B`, `tokens`, `1/s`, ...; `1` for a pure number and `text` for text.
  std::variant<Numbers, Counts, Texts, Labels> values;

  /// The cell has the type of the column's own. The column grows to reach the row.
  template <class Cell>
  void set(std::size_t row, const Cell& cell) {
    std::vector<Cell>* cells = nullptr;
    if constexpr (std::is_same_v<Cell, std::uint32_t>) {
      cells = &std::get<Labels>(values).rows;
    } else {
      cells = &std::get<std::vector<Cell>>(values);
    }
    if (row >= cells->size()) cells->resize(row + 1);
    (*cells)[row] = cell;
  }
};

inline std::size_t row_count(const Column& column) {
  return std::visit([](const auto& values) { return values.size(); }, column.values);
}

struct Table {
  std::string name;
  std::vector<Column> columns;

  void add(std::string column, std::string unit, decltype(Column::values) values) {
    columns.push_back({std::move(column), std::move(unit), std::move(values)});
  }
  /// The cells are those of the columns, from the first on.
  void set_row(std::size_t row, const auto&... cells) {
    std::size_t column = 0;
    (columns.at(column++).set(row, cells), ...);
  }
  void add_row(const auto&... cells) { set_row(row_count(columns.front()), cells...); }
};

inline bool is_rectangular(const Table& table) {
  return std::ranges::all_of(table.columns, [&](const Column& column) {
    return row_count(column) == row_count(table.columns.front());
  });
}

inline std::size_t row_count(const Table& table) {
  ensure(is_rectangular(table), "the columns of a table are of one length");
  return table.columns.empty() ? 0 : row_count(table.columns.front());
}

inline const std::string& label_at(const Labels& values, std::size_t row) {
  ensure(values.rows[row] < values.labels.size(), "every row has a label");
  return values.labels[values.rows[row]];
}

/// Of tables, or of a table's columns.
auto& by_name(auto& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, [](const auto& item) -> auto& { return item.name; });
  ensure(found != items.end(), "a result has its documented tables and columns");
  return *found;
}

template <class Values = Numbers>
const Values& column_named(const Table& table, std::string_view name) {
  return std::get<Values>(by_name(table.columns, name).values);
}

/// A table's column: `cell`, which may be a member, of each row. Flags and whole numbers become `int64_t`.
auto cells_of(const auto& rows, const auto& cell) {
  return mapped(rows, [&](const auto& row) {
    using Cell = std::decay_t<decltype(std::invoke(cell, row))>;
    return static_cast<std::conditional_t<std::is_integral_v<Cell>, std::int64_t, Cell>>(
        std::invoke(cell, row));
  });
}

}  // namespace racksim
