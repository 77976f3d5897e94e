#include "models/workload/arrivals.hpp"

#include <algorithm>
#include <cmath>

#include "tests/support/near.hpp"

namespace racksim::arrivals_test {
namespace {

using testing::near;

std::vector<double> times(const ArrivalSpec& spec, std::size_t most) {
  const auto process = make_arrivals(spec, {3, "test"});
  std::vector<double> found;
  while (found.size() < most) {
    const std::optional<Arrival> next = process->next();
    if (!next) break;
    found.push_back(next->at.seconds());
  }
  return found;
}

double rate_of(const std::vector<double>& arrivals) {
  return static_cast<double>(arrivals.size()) / arrivals.back();
}

double cv_of(const std::vector<double>& arrivals) {
  double squares = 0;
  for (std::size_t i = 1; i < arrivals.size(); ++i)
    squares += std::pow((arrivals[i] - arrivals[i - 1]) * rate_of(arrivals) - 1, 2);
  return std::sqrt(squares / static_cast<double>(arrivals.size()));
}

TEST_CASE("Poisson and gamma arrivals have their rate and their burstiness") {
  for (const double cv : {0.5, 1.0, 3.0}) {
    const std::vector<double> arrivals = times(RenewalArrivals{50, cv}, 100'000);
    CHECK(rate_of(arrivals) == near(50, 0.03));
    CHECK(cv_of(arrivals) == near(cv, 0.04));
  }
}

TEST_CASE("constant arrivals start at zero and do not drift") {
  const std::vector<double> arrivals = times(ConstantArrivals{3}, 30'001);
  CHECK(arrivals.front() == 0);
  CHECK(arrivals.back() == 10'000);
}

TEST_CASE("bursty arrivals average their two rates by time") {
  const BurstyArrivals bursty{10, 100, 3, 1};
  const std::vector<double> arrivals = times(bursty, 300'000);
  CHECK(rate_of(arrivals) == near((10 * 3 + 100 * 1) / 4.0, 0.05));
  CHECK(mean_rate(bursty) == 32.5);
  CHECK(cv_of(arrivals) > 1.5);
}

TEST_CASE("a schedule follows its steps, pauses and runs out") {
  const std::vector<double> arrivals =
      times(ScheduledArrivals{{{5, 1000}, {15, 0}, {20, 4000}, {25, 0}}}, SIZE_MAX);
  const auto between = [&](double from, double to) {
    return static_cast<double>(
        std::ranges::count_if(arrivals, [&](double at) { return from <= at && at < to; }));
  };
  CHECK(between(5, 15) == near(10'000, 0.04));
  CHECK(between(20, 25) == near(20'000, 0.03));
  CHECK(between(0, 5) + between(15, 20) + between(25, 1e9) == 0);
}

TEST_CASE("a trace's window is shifted to zero, sped up, and repeated after its mean gap") {
  Trace trace{};
  for (const double at : {0, 3600, 3602, 3608, 9000}) trace.rows.push_back({Duration::from_seconds(at)});
  // The window has gaps of 2 s and 6 s, so a pass lasts 12 s, or 6 s at twice the speed.
  CHECK(times(TraceArrivals{std::make_shared<Trace>(trace), 1, 4, 2, 2}, SIZE_MAX) ==
        std::vector<double>{0, 1, 4, 6, 7, 10});
}

}  // namespace
}  // namespace racksim::arrivals_test
