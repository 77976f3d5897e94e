#include "sim/input/values/quantity.hpp"

#include <doctest/doctest.h>

#include "tests/input/refusal.hpp"

namespace racksim::testing::quantity_test {
namespace {

using enum Dimension;

double value(std::string_view text, Dimension dimension) { return parse_quantity(text, dimension, {}); }

std::string refusal(std::string_view text, Dimension dimension) {
  return refusal_of([&] { value(text, dimension); });
}

TEST_CASE("numbers are decimal, with exponents and underscores") {
  CHECK(value("1e6", count) == 1'000'000);
  CHECK(value("1_000", count) == 1000);
  CHECK(value("010", count) == 10);
  CHECK(value("12.0", count) == 12);
  CHECK(value("-3", count) == -3);
  CHECK(value("+.5", number) == 0.5);
  CHECK(value("2.5E10 B/s", bandwidth) == 2.5e10);
  CHECK(value("0.333333333333333333333333333333333333333333333", number) == 1.0 / 3);
}

TEST_CASE("a decimal prefix gives the nearest double") {
  // Multiplying by the prefix would round twice.
  CHECK(value("1.4 ms", time) == 1.4e-3);
  CHECK(value("250ns", time) == 250e-9);
  CHECK(value("4.35 GB", size) == 4.35e9);
  CHECK(value("0.7%", share) == 0.007);
  CHECK(value("1.1 pJ/bit", energy_per_bit) == 1.1e-12);
}

TEST_CASE("each dimension has its units") {
  CHECK(value("80 GiB", size) == 80.0 * 1024 * 1024 * 1024);
  CHECK(value("2EB", size) == 2e18);
  for (const char* text : {"400 Gb/s", "400Gbps", "400 Gbit/s", "50 GB/s", "50\u00a0GB/s"})
    CHECK(value(text, bandwidth) == 50e9);
  for (const char* text : {"3 us", "3 \u00b5s", "3 \u03bcs", "3e6 ps"}) CHECK(value(text, time) == 3e-6);
  for (const char* text : {"1.5 d", "36 h", "2160 min"}) CHECK(value(text, time) == 129'600);
  for (const char* text : {"5 PFLOP/s", "5000 TFLOPS", "5000 TOPS", "5 POP/s"})
    CHECK(value(text, flop_rate) == 5e15);
  for (const char* text : {"2/s", "120 /min", "7200/h", "0.002/ms"}) CHECK(value(text, rate) == 2);
  CHECK(value("0.2", share) == 0.2);
  CHECK(value("1.5 km", length) == 1500);
}

TEST_CASE("a missing or wrong unit is refused with the right ones") {
  CHECK(refusal_of([] { parse_quantity("900", bandwidth, {"s.yaml", 6, 34, "bandwidth"}); }) ==
        "s.yaml:6:34: bandwidth: '900' needs a unit, such as GB/s or Gb/s");
  CHECK(refusal("900 gb/s", bandwidth) == Holding{"did you mean GB/s or Gb/s?"});
  CHECK(refusal("900 GB", bandwidth) == Holding{"is not a bandwidth"});
  CHECK(refusal("80 Gb", size) == Holding{"did you mean GB?"});
  CHECK(refusal("5 m", time) == Holding{"is not a time"});
  CHECK(refusal("4 GB", count) == Holding{"is not a whole number"});
  CHECK(refusal("1,500/s", rate) == Holding{"has a comma"});
}

TEST_CASE("only finite numbers and exact counts are read") {
  for (const char* text :
       {"", ".nan", ".inf", "nan", "-", ".", "1_", "_1", "1__0", "1.2.3", "0x10", "1e", "1 000"}) {
    CHECK(refusal(text, number) == Holding{"is not a number"});
  }
  CHECK(refusal("1e999", number) == Holding{"too large"});
  CHECK(refusal("1e-99999999999", number) == Holding{"too small"});
  CHECK(refusal("1e308 d", time) == Holding{"too large"});
  CHECK(refusal("2.5", count) == Holding{"not a whole number"});
  CHECK(refusal("9007199254740993", count) == Holding{"too large"});  // 2^53 + 1
}

TEST_CASE("a flag is true or false, and yes is pointed to true") {
  CHECK(parse_flag("TRUE", {}));
  CHECK_FALSE(parse_flag("False", {}));
  CHECK(refusal_of([] { parse_flag("yes", {}); }) == "'yes' is not a flag; write true");
  CHECK(refusal_of([] { parse_flag("No", {}); }) == "'No' is not a flag; write false");
  CHECK(refusal_of([] { parse_flag("maybe", {}); }) == Holding{"true or false"});
}

TEST_CASE("a seed keeps all 64 bits") {
  CHECK(parse_seed("18446744073709551615", {}) == UINT64_MAX);
  CHECK(parse_seed("1e3", {}) == 1000);
  for (const char* text : {"18446744073709551616", "-1", "1.5", "1e40", "one", ""}) {
    CHECK(refusal_of([&] { parse_seed(text, {}); }) == Holding{"from 0 to 18446744073709551615"});
  }
}

}  // namespace
}  // namespace racksim::testing::quantity_test
