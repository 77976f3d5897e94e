#include "sim/input/files/timestamps.hpp"

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/values/date.hpp"

namespace racksim {
namespace {

constexpr WideInt ticks_in_second = 1'000'000'000'000;
constexpr std::string_view no_timestamp = "is not a date and time, such as 2024-05-12 18:15:46.68";
constexpr std::string_view no_time_of_day = "is not a time of day";
// A spreadsheet's default format drops the seconds, which would bunch a minute's requests together.
constexpr std::string_view no_seconds = "has no seconds; save the times in full, as 2024-05-12 18:15:46.68";

/// `Nov. 16, 2023, ` as `Nov/16/2023`, so that few formats cover every spelling.
std::string with_slashes(std::string_view date) {
  std::string text;
  for (const char letter : date.substr(0, date.find_last_not_of(" Tt,") + 1)) {
    const bool mark = std::ranges::count(std::string_view{"-/., "}, letter) > 0;
    if (!mark || !text.ends_with('/')) text += mark ? '/' : letter;
  }
  return text;
}

/// How far the zone is ahead of UTC, in seconds.
WideInt zone_offset(std::string zone, const CsvCell& cell) {
  if (zone == "z" || zone == "utc" || zone == "gmt") return 0;
  if (zone.starts_with("utc") || zone.starts_with("gmt")) zone.erase(0, 3);
  if (zone.size() == 2 || zone.find(':') == 2) zone.insert(1, 1, '0');  // %z wants +02 for +2.
  std::tm fields{};
  if (strptime(zone.c_str(), "%z", &fields) != zone.c_str() + zone.size() ||
      std::abs(fields.tm_gmtoff) >= 86'400)
    throw cell.error("has an unknown time zone; write it as Z or +02:00");
  return fields.tm_gmtoff;
}

/// Takes the fraction of a second off the front of `text`, in ticks.
WideInt take_fraction(std::string_view& text) {
  if (text.size() < 2 || (text[0] != '.' && text[0] != ',') || !is_digit(text[1])) return 0;
  const std::string_view digits{text.begin() + 1, std::find_if_not(text.begin() + 1, text.end(), is_digit)};
  text.remove_prefix(1 + digits.size());
  return parse_decimal(digits)->rounded(12 - static_cast<int>(digits.size())).value_or(0);
}

}  // namespace

WideInt Timestamps::midnight(std::string_view written, const CsvCell& cell) {
  const std::string text = with_slashes(written);
  auto date =
      read_date(text, text.size() == 8 && std::ranges::all_of(text, is_digit) ? "%Y%m%d" : "%Y/%m/%d");
  for (const char* format : {"%d/%b/%Y", "%d%b%Y", "%d%b/%Y", "%b/%d/%Y", "%b%d/%Y"})
    date = date ? date : read_date(text, format);
  bool ambiguous = false;
  if (!date) {
    const auto by_day = read_date(text, "%d/%m/%Y");
    const auto by_month = read_date(text, "%m/%d/%Y");
    if (!by_day && !by_month) throw cell.error(no_timestamp);
    // Only day-first dates are written with points.
    const bool points = written.find('.') != std::string_view::npos;
    if (!day_first_ && (points || !by_day || !by_month)) day_first_ = points || by_day;
    date = day_first_.value_or(true) ? by_day : by_month;
    ambiguous = !day_first_ && date != by_month;
  }
  if (date && int{date->year()} < 1000 &&
      written.find(fmt::format("{:04}", int{date->year()})) == std::string_view::npos)
    throw cell.error("needs a year of four digits; write dates as 2024-05-12");
  if (ambiguous)
    throw cell.error("is ambiguous: the day or the month could come first; write dates as 2024-05-12");
  if (!date || !date->ok()) throw cell.error("is not a day of the calendar");
  return std::chrono::sys_seconds{std::chrono::sys_days{*date}}.time_since_epoch().count() * ticks_in_second;
}

WideInt Timestamps::ticks(const CsvCell& cell) {
  // The time of day starts with the digits before the first colon.
  std::string_view date = cell.text.substr(0, cell.text.find(':'));
  while (date.size() < cell.text.size() && !date.empty() && is_digit(date.back())) date.remove_suffix(1);
  if (date != date_) {
    midnight_ = midnight(date, cell);
    date_ = date;
  }
  clock_ = cell.text.substr(date.size());
  if (std::ranges::count(clock_, ':') < 2) throw cell.error(no_seconds);
  std::tm time{};
  const char* end = strptime(clock_.c_str(), "%H:%M:%S", &time);
  // %S would also take a leap second, or the one digit of a row that was cut short.
  if (end == nullptr || time.tm_sec > 59 || !is_digit(end[-2]) || is_digit(*end))
    throw cell.error(no_time_of_day);
  std::string_view rest = end;
  const WideInt fraction = take_fraction(rest);
  std::string zone = lower_case(trimmed(rest));
  if (zone.starts_with("am") || zone.starts_with("pm")) {
    if (time.tm_hour < 1 || time.tm_hour > 12) throw cell.error(no_time_of_day);
    time.tm_hour = (time.tm_hour % 12) + (zone[0] == 'p' ? 12 : 0);
    zone = std::string{trimmed(std::string_view{zone}.substr(2))};
  }
  const WideInt offset = zone.empty() ? 0 : zone_offset(zone, cell);
  if (zoned_ == zone.empty())
    throw cell.error("differs from the rows above; give a time zone on every row or on none");
  zoned_ = !zone.empty();
  const int seconds = (time.tm_hour * 3600) + (time.tm_min * 60) + time.tm_sec;
  return midnight_ + ((seconds - offset) * ticks_in_second) + fraction;
}

}  // namespace racksim
