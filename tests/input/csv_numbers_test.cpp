#include "sim/input/files/csv_numbers.hpp"

#include <vector>

#include <doctest/doctest.h>

#include "tests/input/refusal.hpp"

namespace racksim::testing::csv_numbers_test {
namespace {

using Texts = std::vector<std::string_view>;
using Values = std::vector<double>;

/// Reads `counts` as whole numbers and then `times`; what is no number gives -1.
Values values_of(char separator, const Texts& counts, const Texts& times = {}) {
  CsvNumbers numbers{separator};
  Values values;
  const auto cell = [&](std::string_view text) {
    return CsvCell{text, "t.csv", static_cast<int>(values.size()) + 1, "x"};
  };
  for (const auto text : counts)
    values.push_back(static_cast<double>(numbers.whole_number(cell(text)).value_or(-1)));
  for (const auto text : times)
    values.push_back(numbers.number(cell(text)).value_or(Decimal{-1}).to_double().value_or(-1));
  numbers.finish();
  return values;
}

std::string refusal(char separator, const Texts& counts, const Texts& times = {}) {
  return refusal_of([&] { values_of(separator, counts, times); });
}

TEST_CASE("a number that can mean only one thing is read with either mark") {
  CHECK(values_of(',', {"12.0", "1e3", "1,234,567", "1 250", "1'250"}, {"1.5e-05", "1,234.5"}) ==
        Values{12, 1000, 1'234'567, 1250, 1250, 1.5e-5, 1234.5});
  CHECK(values_of(';', {"1.234.567"}, {"0,125", "1.234,5", "1\u00a0234,5", "1,5E-05"}) ==
        Values{1'234'567, 0.125, 1234.5, 1234.5, 1.5e-5});
}

TEST_CASE("groups must be of three digits") {
  CHECK(values_of(',', {"1,23,456", "12 34", "1 2345", "12.5"}, {"1.2.3", "1,2.3", ","}) == Values(7, -1));
}

TEST_CASE("the other numbers of a table decide an ambiguous one") {
  CHECK(values_of(';', {"2.000"}, {"0,5", "1,250"}) == Values{2000, 0.5, 1.25});
  CHECK(values_of(';', {}, {"1.250", "0.5"}) == Values{1.25, 0.5});
  CHECK(values_of('\t', {"2,000"}, {"0.5"}) == Values{2000, 0.5});
}

TEST_CASE("with nothing else to go by, only the separator's custom is trusted") {
  CHECK(values_of(',', {"2,000"}, {"1.250"}) == Values{2000, 1.25});
  CHECK(values_of(';', {}, {"1,250"}) == Values{1.25});
  CHECK(refusal(';', {}, {"1.250"}) == Holding{"t.csv:1: x: '1.250' is ambiguous"});
  CHECK(refusal(',', {}, {"1,250"}) == Holding{"is ambiguous"});
  CHECK(refusal('\t', {"2,000"}) == Holding{"is ambiguous"});
}

TEST_CASE("a round count is never taken for a thousandth of itself") {
  CHECK(refusal(',', {"2.000"}) == Holding{"'2.000' is ambiguous"});
  CHECK(refusal(';', {"2,000"}) == Holding{"'2,000' is ambiguous"});
  CHECK(values_of(',', {"2.000"}, {"0.000"}) == Values{2, 0});
}

TEST_CASE("marks that contradict each other are refused") {
  CHECK(refusal(';', {}, {"0,5", "0.75"}) == Holding{"t.csv:2: x: '0.75' does not fit line 1"});
  CHECK(refusal(';', {}, {"1.250", "0,5"}) == Holding{"t.csv:1: x: '1.250' is ambiguous"});
}

}  // namespace
}  // namespace racksim::testing::csv_numbers_test
