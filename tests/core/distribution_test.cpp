#include "sim/core/distribution.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/core/draws.hpp"
#include "tests/support/near.hpp"

namespace racksim {
namespace {

using testing::near;

struct Sample {
  std::vector<double> values;

  explicit Sample(const Distribution& distribution) : values(100'000) {
    RandomStream stream{7, "test"};
    std::ranges::generate(values, [&] { return distribution.draw(stream); });
    std::ranges::sort(values);
  }
  [[nodiscard]] double mean() const {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  }
  [[nodiscard]] double quantile(double p) const {
    return values[static_cast<std::size_t>(p * static_cast<double>(values.size()))];
  }
  [[nodiscard]] double stddev() const {
    const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
    return std::sqrt(squares / static_cast<double>(values.size()) - mean() * mean());
  }
};

TEST_CASE("each distribution has the quantiles and moments of its formula") {
  CHECK(Sample{Distribution::exponential(2)}.quantile(0.9) == near(2 * std::log(10), 0.02));
  CHECK(Sample{Distribution::uniform(10, 20)}.quantile(0.25) == near(12.5, 0.01));
  CHECK(Sample{Distribution::normal(100, 10)}.quantile(0.975) == near(100 + 1.96 * 10, 0.005));
  CHECK(Sample{Distribution::lognormal(1000, 0.8)}.quantile(0.8413) == near(1000 * std::exp(0.8), 0.02));
  CHECK(Sample{Distribution::pareto(5, 2)}.quantile(0.99) == near(5 / std::sqrt(0.01), 0.05));
  CHECK(Sample{Distribution::empirical({1, 100, 9}, {3, 0, 1})}.mean() == near(0.75 * 1 + 0.25 * 9, 0.02));
  for (const double cv : {0.5, 3.0}) {
    const Sample gamma{Distribution::gamma(4, cv)};
    CHECK(gamma.mean() == near(4, 0.03));
    CHECK(gamma.stddev() == near(4 * cv, 0.04));
  }
}

TEST_CASE("a draw outside the bounds is made again, not clipped") {
  // An exponential has no memory, so above a bound of 3 it is the same one moved by 3.
  const Sample sample{Distribution::exponential(2).bounded(3, 1e9)};
  CHECK(sample.values.front() > 3);
  CHECK(sample.mean() == near(5, 0.01));
}

TEST_CASE("bounds that almost no draw reaches are noticed") {
  CHECK(Distribution::normal(100, 1).bounded(102, 200).reaches_bounds());
  CHECK_FALSE(Distribution::normal(100, 1).bounded(110, 200).reaches_bounds());
}

TEST_CASE("a stream follows from its seed and its name alone") {
  CHECK(RandomStream{1, "a"}.bits() == RandomStream{1, "a"}.bits());
  CHECK(RandomStream{1, "a"}.bits() != RandomStream{2, "a"}.bits());
  CHECK(RandomStream{1, "a"}.bits() != RandomStream{1, "b"}.bits());
}

TEST_CASE("a whole draw is below a chance's threshold just when the same draw is below the chance") {
  RandomStream whole{1, "draws"};
  RandomStream fractional = whole;
  for (int draw = 0; draw < 100; ++draw) {
    const std::uint64_t number = whole.whole_uniform();
    const double fraction = fractional.uniform();
    CHECK(number >= RandomStream::threshold(fraction));
    CHECK(number < RandomStream::threshold(std::nextafter(fraction, 1)));
  }
}

TEST_CASE("draws made in batches are those made one at a time, whatever the bounds reject") {
  for (const Distribution& distribution :
       {Distribution::normal(10, 1), Distribution::normal(1, 5).bounded(2, 4), Distribution::exponential(3),
        Distribution::lognormal(2, 1).bounded(1, 3), Distribution::constant(7)}) {
    RandomStream stream{1, "lengths"};
    Draws draws{distribution, stream};
    for (int draw = 0; draw < 1000; ++draw) REQUIRE(draws.next() == distribution.draw(stream));
  }
}

}  // namespace
}  // namespace racksim
