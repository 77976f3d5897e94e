// What goes into a series.
#pragma once

#include <array>
#include <cstdint>

#include "sim/core/causes.hpp"

namespace racksim {

using CauseSeconds = std::array<double, cause_count>;

inline void add_scaled(CauseSeconds& sum, const CauseSeconds& part, double factor = 1) {
  for (std::size_t i = 0; i < cause_count; ++i) sum[i] += part[i] * factor;
}

/// A value that occurred `weight` times in a row.
struct Sample {
  double value = 0;
  std::uint64_t weight = 0;
};

/// The values `first + step * i` for i from `begin` up to `end`, each `weight` times. A part of a ramp keeps
/// `first`, so its values round as those of the whole do.
struct SampleRamp {
  double first = 0;
  double step = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint64_t weight = 0;

  [[nodiscard]] double at(std::uint64_t index) const { return first + step * real(index); }
};

}  // namespace racksim
