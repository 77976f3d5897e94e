#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace racksim {

/// The factors, up or down, within which a real system lies nine times in ten. A tail is p95 or beyond.
struct ErrorBand {
  /// In the order of `Metric`, and then the rate of tokens.
  static constexpr std::array<std::string_view, 9> names{
      "latency", "latency_tail", "ttft", "ttft_tail", "tpot", "tpot_tail", "itl", "itl_tail", "throughput"};
  std::array<double, names.size()> factors{};

  [[nodiscard]] double of(std::size_t metric, double percentile) const {
    return factors.at(2 * metric + (percentile >= 0.95 ? 1 : 0));
  }
  [[nodiscard]] double throughput() const { return factors.back(); }
  void cover(const ErrorBand& other) {
    std::ranges::transform(factors, other.factors, factors.begin(), std::ranges::max);
  }
};

}  // namespace racksim
