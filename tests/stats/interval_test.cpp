#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <fmt/core.h>

#include "sim/core/random.hpp"
#include "sim/stats/series.hpp"
#include "tests/support/near.hpp"

namespace racksim {
namespace {

using testing::near;

constexpr std::array<double, 3> fractions{0.5, 0.95, 0.99};

/// Latencies of an M/M/1 queue with a mean service time of 1, from empty, by Lindley's recursion.
Series queue_latencies(double load, int count, std::uint64_t seed) {
  RandomStream random{seed, "queue"};
  Series series;
  double wait = 0;
  for (int i = 0; i < count; ++i) {
    const double latency = wait + random.exponential();
    series.add(latency, 1);
    wait = std::max(0.0, latency - random.exponential() / load);
  }
  return series;
}

struct Coverage {
  int covered = 0;
  std::vector<double> widths;  ///< Of each interval that was given, as a share of the true quantile.

  [[nodiscard]] int given() const { return static_cast<int>(widths.size()); }
  [[nodiscard]] double median_width() const {
    return widths.empty() ? std::nan("") : widths[widths.size() / 2];
  }
};

std::array<Coverage, fractions.size()> measure_coverage(double load, int count, std::uint64_t seeds) {
  std::array<Coverage, fractions.size()> found;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    const Series series = queue_latencies(load, count, seed);
    for (std::size_t i = 0; i < fractions.size(); ++i) {
      const std::optional<Interval> interval = series.interval(fractions[i]);
      if (!interval) continue;
      CHECK(interval->low <= *series.quantile(fractions[i]));
      CHECK(interval->high >= *series.quantile(fractions[i]));
      const double truth = -std::log(1 - fractions[i]) / (1 - load);  // Latency is exponential.
      found[i].covered += interval->low <= truth && truth <= interval->high ? 1 : 0;
      found[i].widths.push_back((interval->high - interval->low) / truth);
    }
  }
  for (Coverage& coverage : found) std::ranges::sort(coverage.widths);
  return found;
}

TEST_CASE("intervals cover the quantiles of an M/M/1 queue") {
  for (const int count : {100'000, 300'000}) {  // Exact samples, then a histogram.
    CAPTURE(count);
    for (const Coverage& coverage : measure_coverage(0.7, count, 100)) {
      CHECK(coverage.given() == 100);
      CHECK(coverage.covered >= 89);  // A true 95% gives fewer once in 230 tries.
      CHECK(coverage.median_width() < 0.2);
    }
  }
}

TEST_CASE("batches that are all alike give the interval of independent samples") {
  Series series;
  for (int batch = 0; batch < 8; ++batch) series.add_ramp(0, 1, 1024, 1);
  // 2.365 x sqrt(0.25 / 8192) = 0.01306 on either side: ranks 3988.5 and 4202.5, with 8 samples a value.
  CHECK(series.interval(0.5)->low == 498);
  CHECK(series.interval(0.5)->high == 525);
}

TEST_CASE("repeating every sample does not narrow an interval") {
  // 64 times the samples would be 8 times as narrow if they were independent. They also fill a histogram,
  // whose batches merge on the way, and must end up as those of the short series.
  RandomStream random{1, "values"};
  Series once;
  Series repeated;
  for (int i = 0; i < 5000; ++i) {
    const double value = random.exponential();
    once.add(value, 8);
    repeated.add(value, 8UL * 64);
  }
  for (const double fraction : {0.5, 0.95}) {
    CHECK(repeated.interval(fraction)->low == near(once.interval(fraction)->low, 3e-3));
    CHECK(repeated.interval(fraction)->high == near(once.interval(fraction)->high, 3e-3));
  }
}

TEST_CASE("a run of few lifetimes is judged by long sections") {
  Series series;
  for (int batch = 0; batch < 10; ++batch) series.add_ramp(1000 + 30 * std::min(2, batch / 3), 1, 1024, 1);
  // The sections' medians are 1511, 1541 and 1571, and the whole's is 1544.5.
  const double margin = 4.303 * std::sqrt((33.5 * 33.5 + 3.5 * 3.5 + 26.5 * 26.5) / 6);
  CHECK(series.interval(0.5, 20)->high - *series.quantile(0.5) == near(margin, 0.02));
  CHECK(series.interval(0.5, 1000)->high - *series.quantile(0.5) < margin / 3);
}

TEST_CASE("too few samples beyond a quantile give no interval") {
  const Series series = queue_latencies(0.1, 300, 1);
  CHECK(series.interval(0.5));
  CHECK_FALSE(series.interval(0.99));  // 3 beyond.
  CHECK_FALSE(series.interval(1));
  CHECK_FALSE(queue_latencies(0.1, 7, 1).interval(0.5));
}

TEST_CASE("a tail that comes from one episode gives no interval") {
  for (const std::uint64_t scale : {100U, 10'000U}) {
    Series series;
    series.add(1, 500 * scale);
    series.add(9, 20 * scale);
    series.add(1, 480 * scale);
    CHECK_FALSE(series.interval(0.99));
  }
}

TEST_CASE("an interval is no sharper than the buckets it comes from") {
  RandomStream random{1, "values"};
  Series series;
  for (int i = 0; i < 300'000; ++i) series.add(1 + 1e-4 * random.uniform(), 1);
  CHECK(series.interval(0.99)->low <= 1 + 0.99e-4);
  CHECK(series.interval(0.99)->high >= 1 + 0.99e-4);
}

// Prints the table of docs/statistics.md.
TEST_CASE("few runs give a wrong interval at any load or length" * doctest::skip()) {
  constexpr int seeds = 1000;
  for (const double load : {0.5, 0.7, 0.9}) {
    for (const int count : {3000, 10'000, 100'000, 1'000'000}) {
      fmt::print("| {} | {} |", load, count);
      for (const Coverage& coverage : measure_coverage(load, count, seeds)) {
        CHECK(coverage.given() - coverage.covered <= seeds / 5);
        fmt::print(" {:.1f} / {:.1f} / {:.1f} | {:.0f} |", 100.0 * coverage.covered / seeds,
                   100.0 * (coverage.given() - coverage.covered) / seeds,
                   100.0 * (seeds - coverage.given()) / seeds, 100 * coverage.median_width());
      }
      fmt::print("\n");
    }
  }
}

}  // namespace
}  // namespace racksim
