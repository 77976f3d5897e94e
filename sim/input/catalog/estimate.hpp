// A catalog figure that has a range, and the values within that range.
#pragma once

#include <string>

#include "sim/input/values/map_reader.hpp"

namespace racksim {

struct Estimate {
  std::string kind;
  std::string entry;  ///< The one that states the figure; others may inherit it.
  std::string path;
  std::string value;
  std::string low;
  std::string high;

  /// Such as `architectures.cdna5.gemm.efficiency`.
  [[nodiscard]] std::string name() const;

  /// The low end at -1, the value at 0 and the high end at 1, with a straight line on each side. Bytes stay
  /// whole, and so does a plain number if all three are written without a decimal point.
  [[nodiscard]] std::string at(double position) const;

  /// Whether `at(position)` is another amount than the value.
  [[nodiscard]] bool moves_at(double position) const;
};

/// Refuses a `range` that is not a low and a high end, of the value's dimension, with the value between them.
void check_range(const Field& range, const Node& value);

}  // namespace racksim
