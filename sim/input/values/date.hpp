#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "sim/input/values/map_reader.hpp"

namespace racksim {

/// Nothing unless the whole text fits `format`, which is strptime's. The day may be one that its month lacks.
std::optional<std::chrono::year_month_day> read_date(const std::string& text, const char* format);
/// Nothing unless the text is a real date, written as 2026-03-15.
std::optional<std::chrono::sys_days> parse_date(const std::string& text);
std::optional<std::chrono::sys_days> date_if_given(MapReader& map, std::string_view name);
std::string format_date(std::chrono::sys_days date);

}  // namespace racksim
