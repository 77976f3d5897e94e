// Reads the columns of a run's tables by name.
#pragma once

#include <algorithm>
#include <string_view>

#include "sim/run/result.hpp"

namespace racksim::explain {

inline const Table& table_named(const RunResult& result, std::string_view name) {
  const auto found = std::ranges::find(result.tables, name, &Table::name);
  ensure(found != result.tables.end(), "a run that keeps its rows has every table");
  return *found;
}

template <typename Values = std::vector<double>>
const Values& column_named(const Table& table, std::string_view name) {
  const auto found = std::ranges::find(table.columns, name, &Column::name);
  ensure(found != table.columns.end() && std::holds_alternative<Values>(found->values),
         "a table has its documented columns");
  return std::get<Values>(found->values);
}

}  // namespace racksim::explain
