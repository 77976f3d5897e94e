// The lengths of columns and tables.
#pragma once

#include <algorithm>
#include <cstddef>
#include <variant>

#include "sim/core/error.hpp"
#include "sim/run/tables/table.hpp"

namespace racksim {

inline std::size_t row_count(const Column& column) {
  struct Length {
    std::size_t operator()(const Labels& values) const { return values.rows.size(); }
    std::size_t operator()(const std::vector<double>& values) const { return values.size(); }
    std::size_t operator()(const std::vector<std::int64_t>& values) const { return values.size(); }
    std::size_t operator()(const std::vector<std::string>& values) const { return values.size(); }
  };
  return std::visit(Length{}, column.values);
}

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

}  // namespace racksim
