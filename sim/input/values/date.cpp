#include "sim/input/values/date.hpp"

#include <ctime>

#include <fmt/core.h>

namespace racksim {

std::optional<std::chrono::year_month_day> read_date(const std::string& text, const char* format) {
  std::tm parts{};
  if (strptime(text.c_str(), format, &parts) != text.c_str() + text.size()) return std::nullopt;
  return std::chrono::year{parts.tm_year + 1900} / (parts.tm_mon + 1) / parts.tm_mday;
}

std::optional<std::chrono::sys_days> parse_date(const std::string& text) {
  const auto date = read_date(text, "%Y-%m-%d");
  return date && date->ok() && int{date->year()} >= 1900 ? date : std::nullopt;
}

std::optional<std::chrono::sys_days> date_if_given(MapReader& map, std::string_view name) {
  if (!map.has(name)) return std::nullopt;
  const auto date = parse_date(map.field(name).text());
  if (!date) map.field(name).fail("expected a date, such as 2026-03-15");
  return date;
}

std::string format_date(std::chrono::sys_days date) {
  const std::chrono::year_month_day day{date};
  return fmt::format("{}-{:02}-{:02}", int{day.year()}, unsigned{day.month()}, unsigned{day.day()});
}

}  // namespace racksim
