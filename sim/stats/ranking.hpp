// Samples in order of value. The quantile f of n samples lies at rank f (n - 1), counted from 0, and is
// interpolated linearly between the samples on either side, as NumPy's default is.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/units.hpp"

namespace racksim {

class Ranking {
 public:
  void reserve(std::size_t values) { levels_.reserve(values); }
  /// Values must come in ascending order.
  void append(double value, std::uint64_t weight);

  [[nodiscard]] std::uint64_t count() const { return levels_.empty() ? 0 : levels_.back().at_most; }
  [[nodiscard]] std::uint64_t count_below(double value) const;

  // These need at least one sample.
  [[nodiscard]] double mean() const;
  [[nodiscard]] double position(double fraction) const { return fraction * real(count() - 1); }
  [[nodiscard]] double at_rank(std::uint64_t rank) const;
  [[nodiscard]] double quantile(double fraction) const;

 private:
  struct Level {
    double value;
    std::uint64_t at_most;  ///< How many samples are no larger.
  };
  std::vector<Level> levels_;
};

}  // namespace racksim
