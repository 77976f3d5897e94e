#include "sim/stats/series.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "sim/core/error.hpp"
#include "sim/core/random.hpp"
#include "tests/support/near.hpp"

namespace racksim {
namespace {

using testing::near;

constexpr std::size_t queue = 0;
constexpr std::size_t compute = 2;

CauseSeconds split(double queueing, double computing) {
  CauseSeconds causes{};
  causes[queue] = queueing;
  causes[compute] = computing;
  return causes;
}

void check_alike(const Series& a, const Series& b) {
  constexpr double rounding = 1e-12;
  CHECK(a.count() == b.count());
  CHECK(a.max() == b.max());
  CHECK(*a.mean() == near(*b.mean(), rounding));
  for (const double fraction : {0.0, 0.1, 0.5, 0.95, 0.99, 0.999}) {
    CAPTURE(fraction);
    CHECK(*a.quantile(fraction) == near(*b.quantile(fraction), rounding));
    REQUIRE(a.interval(fraction).has_value() == b.interval(fraction).has_value());
    if (!a.interval(fraction)) continue;
    CHECK(a.interval(fraction)->low == near(b.interval(fraction)->low, rounding));
    CHECK(a.interval(fraction)->high == near(b.interval(fraction)->high, rounding));
  }
}

TEST_CASE("an empty series has no statistics, and a weight or count of zero adds nothing") {
  Series series;
  series.add(1, 0);
  series.add_ramp(1, 1, 0, 5);
  series.add_ramp(1, 1, 5, 0);
  CHECK(series.count() == 0);
  CHECK_FALSE(series.mean());
  CHECK_FALSE(series.max());
  CHECK_FALSE(series.quantile(0.5));
  CHECK_FALSE(series.interval(0.5));
  CHECK_FALSE(series.tail(0.5));
}

TEST_CASE("quantiles interpolate linearly between ranks") {
  Series series;
  for (const double value : {10.0, 0.0, 40.0, 20.0}) series.add(value, 1);
  CHECK(series.quantile(0) == 0);
  CHECK(series.quantile(0.5) == 15);            // Rank 1.5: between 10 and 20.
  CHECK(*series.quantile(0.99) == near(39.4));  // Rank 2.97: 20 + 0.97 x 20.
  CHECK(series.quantile(1) == 40);
  CHECK(series.mean() == 17.5);

  SUBCASE("and follow samples added after a query") {
    series.add(100, 3);
    CHECK(series.quantile(0.5) == 40);  // Rank 3 of 0, 10, 20, 40, 100, 100, 100.
  }
}

TEST_CASE("200,000 samples are exact, and one more moves them to buckets") {
  Series series;
  series.add_ramp(1e6, 1, 200'000, 1);
  CHECK(series.quantile(0) == 1e6);
  CHECK(series.quantile(0.5) == 1'099'999.5);
  series.add(1.2e6, 1);
  // Buckets are 512 wide here, and the first ends at 1954 x 512 = 1,000,448.
  CHECK(*series.quantile(0) == near((1e6 + 1'000'447) / 2));
  CHECK(*series.mean() == near(1.1e6, 1e-14));
  CHECK(series.quantile(1) == 1.2e6);
}

TEST_CASE("a histogram's quantiles are within 0.1%, and its mean and maximum exact") {
  RandomStream random{1, "values"};
  std::vector<double> values(300'001);
  Series series;
  for (double& value : values) {
    value = std::exp(3 * random.normal());
    series.add(value, 1);
  }
  std::ranges::sort(values);
  for (std::size_t rank = 0; rank <= 300'000; rank += 300) {
    CHECK(*series.quantile(static_cast<double>(rank) / 300'000) == near(values[rank], 1e-3));
  }
  CHECK(series.max() == values.back());
  CHECK(*series.mean() == near(std::accumulate(values.begin(), values.end(), 0.0) / 300'001, 1e-12));
}

TEST_CASE("a constant stays exact however often it is added") {
  for (const double value : {0.1, 0.0, -0.0, 1e-310, 1e300}) {
    CAPTURE(value);
    Series series;
    for (int i = 0; i < 300'000; ++i) series.add(value, 1);
    series.add_ramp(value, 0, 1'000'003, 7'777'777);
    CHECK(series.mean() == value);
    CHECK(series.quantile(0.99) == value);
    CHECK(series.interval(0.99)->low == value);
    CHECK(series.interval(0.99)->high == value);
  }
}

TEST_CASE("zeros rank below every other value in a histogram") {
  Series series;
  series.add(-0.0, 600'000);
  series.add(1e-12, 400'000);
  CHECK(series.quantile(0.5) == 0);
  CHECK(series.quantile(0.7) == 1e-12);
}

TEST_CASE("ramps, weights and single values give the same statistics") {
  for (const int ramps : {100, 1500}) {  // About 400 samples each: below and above the exact limit.
    RandomStream random{2, "ramps"};
    Series as_ramps;
    Series as_weights;
    Series singly;
    for (int i = 0; i < ramps; ++i) {
      const double first = 0.01 + 0.002 * random.exponential();
      const double step = (random.uniform() - 0.3) * std::pow(10, -4 - 4 * random.uniform());
      const std::uint64_t count = 1 + random.below(80);
      const std::uint64_t weight = 1 + random.below(20);
      as_ramps.add_ramp(first, step, count, weight);
      for (std::uint64_t j = 0; j < count; ++j) {
        const double value = first + step * static_cast<double>(j);
        as_weights.add(value, weight);
        for (std::uint64_t k = 0; k < weight; ++k) singly.add(value, 1);
      }
    }
    REQUIRE(singly.interval(0.5));
    check_alike(as_ramps, singly);
    check_alike(as_weights, singly);
  }
}

TEST_CASE("a ramp whose values fall on bucket edges is counted like single values") {
  for (const double step : {0x1p-14, -0x1p-18}) {  // The second ends at zero.
    Series as_ramp;
    Series singly;
    constexpr std::uint64_t count = (1U << 18U) + 1;
    as_ramp.add_ramp(1, step, count, 1);
    for (std::uint64_t i = 0; i < count; ++i) singly.add(1 + step * static_cast<double>(i), 1);
    check_alike(as_ramp, singly);
  }
}

TEST_CASE("a ramp of a trillion values costs only its buckets") {
  Series series;
  series.add_ramp(1, 1e-12, 1'000'000'000'001, 3);  // Even from 1 to 2.
  CHECK(series.count() == 3'000'000'000'003);
  CHECK(*series.mean() == near(1.5));
  CHECK(*series.quantile(0.9) == near(1.9, 1e-3));
}

TEST_CASE("the tail is the mean by cause of the samples at or above the quantile") {
  Series series;
  for (int wait = 0; wait <= 100; ++wait) series.add(wait + 2, split(wait, 2));
  CHECK(series.tail(0.98) == split(99, 2));     // Waits of 98, 99 and 100.
  CHECK(series.tail(0.985) == split(99.5, 2));  // Waits of 99 and 100.
  CHECK(series.tail(1) == split(100, 2));
}

TEST_CASE("a histogram's tail takes its share of the bucket that holds the quantile") {
  Series series;
  for (int i = 0; i < 298'500; ++i) series.add(1 + 1e-10 * i, split(0, 1 + 1e-10 * i));
  for (int i = 0; i < 1500; ++i) series.add(11, split(10, 1));
  // The top 3,000 are 1,500 that waited 10 s and 1,500 that did not.
  CHECK((*series.tail(0.99))[queue] == near(5));
  CHECK((*series.tail(0.99))[compute] == near(1, 1e-4));
}

TEST_CASE("every sample equal to the quantile is in the tail, in a short series and a long one") {
  for (const int count : {1000, 300'000}) {
    Series series;
    for (int i = 0; i < count; ++i) series.add(i % 200 == 0 ? 11 : 1, split(i % 200 == 0 ? 10 : 0, 1));
    CHECK((*series.tail(0.99))[queue] == near(10.0 / 200));
  }
}

TEST_CASE("samples without causes have no tail") {
  Series series;
  series.add(1, 1);
  CHECK_FALSE(series.tail(0.99));
}

TEST_CASE("misuse is reported as a bug") {
  Series series;
  series.add(1, 1);
  CHECK_THROWS_AS(series.add(-1e-9, 1), Bug);
  CHECK_THROWS_AS(series.add(std::nan(""), 1), Bug);
  CHECK_THROWS_AS(series.add(std::numeric_limits<double>::infinity(), 1), Bug);
  CHECK_THROWS_AS(series.add_ramp(1, -1, 3, 1), Bug);
  CHECK_THROWS_AS(series.add(1, split(0, 1)), Bug);
  CHECK_THROWS_AS(static_cast<void>(series.quantile(99)), Bug);
  CHECK(series.count() == 1);
}

}  // namespace
}  // namespace racksim
