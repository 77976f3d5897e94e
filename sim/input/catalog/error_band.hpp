#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace racksim {

/// A real system's figure is between these multiples of the predicted one nine times in ten.
struct ErrorRange {
  double low = 1;
  double high = 1;

  void cover(ErrorRange other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
};

/// A tail is p95 or beyond.
struct ErrorBand {
  /// In the order of `Metric`, and then the rate of tokens.
  static constexpr std::array<std::string_view, 9> names{
      "latency", "latency_tail", "ttft", "ttft_tail", "tpot", "tpot_tail", "itl", "itl_tail", "throughput"};
  std::array<ErrorRange, names.size()> ranges{};

  [[nodiscard]] ErrorRange of(std::size_t metric, double percentile) const {
    return ranges.at(2 * metric + (percentile >= 0.95 ? 1 : 0));
  }
  [[nodiscard]] ErrorRange throughput() const { return ranges.back(); }
  void cover(const ErrorBand& other) {
    for (std::size_t index = 0; index < ranges.size(); ++index)
      ranges.at(index).cover(other.ranges.at(index));
  }
};

}  // namespace racksim
