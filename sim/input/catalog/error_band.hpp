#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace racksim {

/// A real system's figure is between these multiples of the predicted one nine times in ten.
struct ErrorRange {
  double low = 1;
  double high = 1;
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
    std::ranges::transform(ranges, other.ranges, ranges.begin(), [](ErrorRange a, ErrorRange b) {
      return ErrorRange{std::min(a.low, b.low), std::max(a.high, b.high)};
    });
  }
};

}  // namespace racksim
