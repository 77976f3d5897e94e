#include "sim/stats/trend.hpp"

#include <array>

#include "tests/support/near.hpp"

namespace racksim {
namespace {

using testing::near;

Trend trend_of(const std::array<double, Trend::blocks>& means) {
  Trend trend;
  for (std::size_t block = 0; block < means.size(); ++block) {
    trend.add(block, means.at(block) - 1);
    trend.add(block, means.at(block) + 1);
  }
  return trend;
}

TEST_CASE("a straight line drifts by its slope over all the blocks") {
  const Trend trend = trend_of({20, 18, 16, 14, 12, 10, 8, 6});
  CHECK(trend.drift() == near(-16));
  CHECK(trend.mean() == near(13));
  CHECK(trend.lowest() == near(6));
}

TEST_CASE("a slope that is small beside the scatter is no drift") {
  const Trend trend = trend_of({0, 10, 0, 10, 0, 10, 0, 10});
  CHECK(trend.drift() == 0);
  CHECK(trend.spread() == near(5.345, 1e-3));  // sqrt(8 x 25 / 7)
}

TEST_CASE("blocks without samples are left out") {
  Trend trend;
  CHECK(trend.mean() == 0);
  trend.add(5, 3);
  CHECK(trend.mean() == 3);
  CHECK(trend.spread() == 0);
}

}  // namespace
}  // namespace racksim
