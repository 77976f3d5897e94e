// The distribution of one metric over a run, in bounded memory.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "sim/core/causes.hpp"

namespace racksim {

struct Interval {
  double low = 0;
  double high = 0;
};

using CauseSeconds = std::array<double, cause_count>;

/// Add values of zero or more, roughly in the order of time. Use one form of `add` with causes, or the forms
/// without, for all of a series. Every statistic of an empty series is absent.
class Series {
 public:
  void add(double value, const CauseSeconds& causes);
  void add(double value, std::uint64_t weight);
  /// Adds `first`, `first + step`, ..., `count` values in all, each `weight` times.
  void add_ramp(double first, double step, std::uint64_t count, std::uint64_t weight);

  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] std::optional<double> mean() const;
  [[nodiscard]] std::optional<double> max() const;
  /// `fraction` is from 0 to 1.
  [[nodiscard]] std::optional<double> quantile(double fraction) const;
  /// A 95% interval for the quantile of a steady process; absent if the run is too short to give one.
  [[nodiscard]] std::optional<Interval> interval(double fraction) const;
  /// The mean time by cause of the samples at or above the quantile.
  [[nodiscard]] std::optional<CauseSeconds> tail(double fraction) const;
};

}  // namespace racksim
