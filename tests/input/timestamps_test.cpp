#include "sim/input/files/timestamps.hpp"

#include <initializer_list>

#include <doctest/doctest.h>

#include "tests/input/refusal.hpp"

namespace racksim::testing::timestamps_test {
namespace {

// 2023-11-16 is day 19,677 after 1970-01-01, and 18:15:46.68 is second 65,746.68 of it.
constexpr WideInt millisecond = 1'000'000'000;
constexpr WideInt moment = ((WideInt{19'677} * 86'400'000) + 65'746'680) * millisecond;

/// How many picoseconds the last of a column's cells is after `moment`.
double after_moment(std::initializer_list<std::string_view> column) {
  Timestamps timestamps;
  WideInt ticks = 0;
  for (const std::string_view text : column) ticks = timestamps.ticks({text, "t.csv", 2, "at"});
  return static_cast<double>(ticks - moment);
}

std::string refusal(std::initializer_list<std::string_view> column) {
  return refusal_of([&] { after_moment(column); });
}

TEST_CASE("the spellings of one moment are equal") {
  for (const char* text :
       {"2023-11-16 18:15:46.6800000", "2023-11-16T18:15:46.68Z", "2023/11/16 18:15:46,68 UTC",
        "20231116T18:15:46.68", "2023-11-17 00:00:46.68+05:45", "2023-11-16 10:15:46.68 -0800",
        "16.11.2023 18:15:46.68", "16/11/2023 18:15:46.68", "11/16/2023, 6:15:46.68 PM",
        "16-Nov-2023 18:15:46.68", "16 NOV 2023 11:45:46.68 pm UTC+5:30",
        "November 16, 2023 18:15:46.68 GMT+0"}) {
    CAPTURE(text);
    CHECK(after_moment({text}) == 0);
  }
}

TEST_CASE("a timestamp keeps picoseconds, and 12 AM is midnight") {
  CHECK(after_moment({"2023-11-16 18:15:46.680000000001"}) == 1);
  CHECK(after_moment({"2023-11-16 12:15:46.68 am"}) == -18 * 3600e12);
}

TEST_CASE("an earlier row decides whether the day comes first") {
  // 1 December is 15 days after 16 November.
  CHECK(after_moment({"30/11/2023 00:00:00", "01/12/2023 18:15:46.68"}) == 15 * 86'400e12);
  CHECK(after_moment({"11/30/2023 00:00:00", "12/01/2023 18:15:46.68"}) == 15 * 86'400e12);
  CHECK(refusal({"01/12/2023 18:15:46"}) == Holding{"is ambiguous"});
}

TEST_CASE("a timestamp that is impossible, coarse or unclear is refused") {
  CHECK(refusal({"2023-02-29 00:00:00"}) == Holding{"not a day of the calendar"});
  CHECK(refusal({"2023-11-16 24:00:00"}) == Holding{"not a time of day"});
  CHECK(refusal({"2023-11-16 18:15:4"}) == Holding{"not a time of day"});
  CHECK(refusal({"2023-11-16 18:15:60"}) == Holding{"not a time of day"});
  CHECK(refusal({"11/30/2023 00:00:00", "30/11/2023 00:00:00"}) == Holding{"not a day of the calendar"});
  CHECK(refusal({"11/16/2023 18:15"}) == Holding{"has no seconds"});
  CHECK(refusal({"16/11/23 18:15:46"}) == Holding{"four digits"});
  CHECK(refusal({"2023-11-16 18:15:46 CET"}) == Holding{"unknown time zone"});
  CHECK(refusal({"2023-11-16 18:15:46Z", "2023-11-16 18:15:47"}) == Holding{"on every row or on none"});
  for (const char* text : {"", "15:46.7", "45246.76", "2023111 18:15:46", "Total"})
    CHECK(refusal({text}) == Holding{"is not a date and time"});
}

}  // namespace
}  // namespace racksim::testing::timestamps_test
