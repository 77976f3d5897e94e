// Results as named columns of equal length: what a result file holds.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace racksim {

/// Text that repeats, such as outcomes or node names: each row holds an index into `labels`.
struct Labels {
  std::vector<std::string> labels;
  std::vector<std::uint32_t> rows;
};

struct Column {
  std::string name;
  std::string unit;  ///< `s`, `B`, `tokens`, `1/s`, ...; `1` for a pure number and `text` for text.
  /// A missing number is NaN.
  std::variant<std::vector<double>, std::vector<std::int64_t>, std::vector<std::string>, Labels> values;
};

struct Table {
  std::string name;
  std::vector<Column> columns;

  void add(std::string column, std::string unit, decltype(Column::values) values) {
    columns.push_back({std::move(column), std::move(unit), std::move(values)});
  }
};

}  // namespace racksim
