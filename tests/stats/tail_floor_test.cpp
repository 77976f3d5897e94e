#include <cmath>
#include <functional>

#include "sim/core/error.hpp"
#include "sim/core/random.hpp"
#include "sim/stats/series.hpp"
#include "tests/support/near.hpp"

namespace racksim {
namespace {

/// The share of the samples whose causes were asked for, by a series that must have the tail of all causes.
double share_asked(std::uint64_t count, std::uint64_t promised,
                   const std::function<double(double)>& value_at) {
  Series plain;
  Series told;
  told.expect(promised, 0.99);
  double asked = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    const double value = value_at(static_cast<double>(i));
    const CauseSeconds causes{value, static_cast<double>(i)};
    plain.add(value, causes);
    told.add(value, [&] {
      ++asked;
      return causes;
    });
  }
  CHECK((told.tail(0.99) == plain.tail(0.99)));
  CHECK((told.tail(0.999) == plain.tail(0.999)));
  CHECK(told.quantile(0.5) == plain.quantile(0.5));
  return asked / static_cast<double>(count);
}

TEST_CASE("a series of known length needs few causes for the very same tail") {
  for (const std::uint64_t count : {20'000U, 250'000U}) {
    CAPTURE(count);
    RandomStream stream{1, "tail"};
    const auto random = [&](double /*index*/) { return stream.exponential(); };
    // The floor rises with each further 1% that passes it, which takes twice as long each time: 8% in all.
    CHECK(share_asked(count, count, random) < 0.1);
    CHECK(share_asked(count, 10 * count, random) < 0.5);
    CHECK(share_asked(count, count, [](double index) { return 1 / (1 + index); }) < 0.021);
    CHECK(share_asked(count, count, [](double index) { return index; }) == 1);
    CHECK(share_asked(count, count, [](double /*index*/) { return 0.25; }) == 1);
    CHECK(share_asked(count, count, [&](double index) { return std::floor(random(index)); }) < 0.1);
  }
}

TEST_CASE("a tail whose causes may have been dropped is never given") {
  Series series;
  series.expect(2, 0.99);
  for (const double value : {1, 2}) series.add(value, CauseSeconds{value});
  CHECK(series.tail(0.99).value()[0] == 2);
  CHECK_THROWS_AS(static_cast<void>(series.tail(0.5)), Bug);
  series.add(3, CauseSeconds{3});
  CHECK_THROWS_AS(static_cast<void>(series.tail(0.99)), Bug);
}

}  // namespace
}  // namespace racksim
