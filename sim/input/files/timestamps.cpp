#include "sim/input/files/timestamps.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>
#include <string>
#include <string_view>

#include "sim/core/text.hpp"

namespace racksim {
namespace {

constexpr int tick_digits = 12;
constexpr WideInt ticks_in_second = 1'000'000'000'000;

/// Takes a timestamp apart from left to right. Anything unexpected is an InputError.
class Scanner {
 public:
  explicit Scanner(const CsvCell& cell) : cell_{&cell}, rest_{cell.text} {}

  void require(bool holds,
               std::string_view problem = "is not a date and time, such as 2024-05-12 18:15:46.68") const {
    if (!holds) throw cell_->error(problem);
  }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] bool at_digit() const { return !at_end() && is_digit(rest_.front()); }
  [[nodiscard]] std::size_t digits_ahead() const {
    return static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_digit) - rest_.begin());
  }

  /// The next character if it is one of `marks`, else zero.
  char take_one_of(std::string_view marks) {
    if (at_end() || std::ranges::find(marks, rest_.front()) == marks.end()) return '\0';
    const char mark = rest_.front();
    rest_.remove_prefix(1);
    return mark;
  }
  bool take(std::string_view marks) { return take_one_of(marks) != '\0'; }
  void skip(std::string_view marks) {
    while (take(marks)) {
    }
  }

  bool take_word(std::string_view lower) {
    if (rest_.size() < lower.size() || lower_case(rest_.substr(0, lower.size())) != lower) return false;
    rest_.remove_prefix(lower.size());
    return true;
  }

  int take_number(std::size_t fewest_digits, std::size_t widest) {
    const std::size_t count = std::min(digits_ahead(), widest);
    require(count >= fewest_digits);
    int number = 0;
    for (const char digit : rest_.substr(0, count)) number = (number * 10) + (digit - '0');
    rest_.remove_prefix(count);
    return number;
  }

  WideInt take_fraction() {
    if (!take(".,")) return 0;
    const std::size_t count = digits_ahead();
    std::optional<Decimal> digits = parse_decimal(rest_.substr(0, count));
    require(digits.has_value());
    rest_.remove_prefix(count);
    return digits.value_or(Decimal{}).rounded(tick_digits - static_cast<int>(count)).value_or(0);
  }

 private:
  const CsvCell* cell_;
  std::string_view rest_;
};

struct Date {
  int year = 0;
  int month = 0;
  int day = 0;
};

int take_month_name(Scanner& text) {
  constexpr std::array<std::string_view, 12> names{"january",   "february", "march",    "april",
                                                   "may",       "june",     "july",     "august",
                                                   "september", "october",  "november", "december"};
  int month = 1;
  for (const std::string_view name : names) {
    if (text.take_word(name) || text.take_word(name.substr(0, 3))) break;
    ++month;
  }
  text.require(month <= 12);
  text.skip(" .-/");
  return month;
}

int take_year(Scanner& text) {
  text.require(text.digits_ahead() != 2, "needs a year of four digits; write dates as 2024-05-12");
  return text.take_number(4, 4);
}

Date take_year_first(Scanner& text) {
  Date date{.year = text.take_number(4, 4)};
  const std::size_t fewest_digits = text.take("-/.") ? 1 : 2;
  date.month = text.take_number(fewest_digits, 2);
  text.take("-/.");
  date.day = text.take_number(fewest_digits, 2);
  return date;
}

Date take_month_name_first(Scanner& text) {
  Date date{.month = take_month_name(text), .day = text.take_number(1, 2)};
  text.skip(", ");
  date.year = take_year(text);
  return date;
}

Date take_date(Scanner& text, std::optional<bool>& day_first) {
  if (text.digits_ahead() >= 4) return take_year_first(text);
  if (!text.at_digit()) return take_month_name_first(text);
  const int first = text.take_number(1, 2);
  const char mark = text.take_one_of("-/. ");
  if (!text.at_digit()) {
    const int month = take_month_name(text);
    return {take_year(text), month, first};
  }
  const int second = text.take_number(1, 2);
  text.require(mark != '\0' && text.take_one_of("-/. ") == mark);
  const int year = take_year(text);
  // Only day-first dates are written with points.
  if (!day_first && (mark == '.' || first > 12 || second > 12)) day_first = mark == '.' || first > 12;
  text.require(day_first.has_value() || first == second,
               "is ambiguous: the day or the month could come first; write dates as 2024-05-12");
  return day_first.value_or(true) ? Date{year, second, first} : Date{year, first, second};
}

WideInt midnight_ticks(const Date& date, const Scanner& text) {
  namespace calendar = std::chrono;
  const calendar::year_month_day day = calendar::year{date.year} / date.month / date.day;
  text.require(day.ok(), "is not a day of the calendar");
  return calendar::sys_seconds{calendar::sys_days{day}}.time_since_epoch().count() * ticks_in_second;
}

WideInt take_time_of_day(Scanner& text) {
  // A spreadsheet's default format drops the seconds, which would bunch a minute's requests together.
  constexpr std::string_view too_coarse = "has no seconds; save the times in full, as 2024-05-12 18:15:46.68";
  text.require(!text.at_end(), too_coarse);
  text.require(text.take(" Tt,"));
  text.skip(" ");
  int hour = text.take_number(1, 2);
  text.require(text.take(":"));
  const int minute = text.take_number(2, 2);
  text.require(text.take(":"), too_coarse);
  const int second = text.take_number(2, 2);
  const WideInt fraction = text.take_fraction();
  text.skip(" ");
  if (const bool afternoon = text.take_word("pm"); afternoon || text.take_word("am")) {
    text.require(hour >= 1 && hour <= 12, "is not a time of day");
    hour = (hour % 12) + (afternoon ? 12 : 0);
  }
  text.require(hour < 24 && minute < 60 && second < 60, "is not a time of day");
  return (((hour * 3600) + (minute * 60) + second) * ticks_in_second) + fraction;
}

/// How far the zone is ahead of UTC, in seconds; nothing if none is given.
std::optional<int> take_zone(Scanner& text) {
  text.skip(" ");
  if (text.at_end()) return std::nullopt;
  if (text.take("Zz")) return 0;
  if ((text.take_word("utc") || text.take_word("gmt")) && text.at_end()) return 0;
  const char sign = text.take_one_of("+-");
  text.require(sign != '\0', "has an unknown time zone; write it as Z or +02:00");
  const int hours = text.take_number(1, 2);
  const int minutes = text.take(":") || text.at_digit() ? text.take_number(2, 2) : 0;
  text.require(hours < 24 && minutes < 60);
  return (sign == '-' ? -60 : 60) * ((hours * 60) + minutes);
}

}  // namespace

WideInt Timestamps::ticks(const CsvCell& cell) {
  Scanner text{cell};
  const Date date = take_date(text, day_first_);
  const WideInt time_of_day = take_time_of_day(text);
  const std::optional<int> zone = take_zone(text);
  text.require(text.at_end());
  text.require(zoned_.value_or(zone.has_value()) == zone.has_value(),
               "differs from the rows above; give a time zone on every row or on none");
  zoned_ = zone.has_value();
  return midnight_ticks(date, text) + time_of_day - (zone.value_or(0) * ticks_in_second);
}

}  // namespace racksim
