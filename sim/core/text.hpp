// Words and numbers for messages and terminal tables.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/units.hpp"

namespace racksim {

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");

/// Nothing unless the whole text is a plain number that fits the type.
template <class Number>
std::optional<Number> parse_plain(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional{value} : std::nullopt;
}

/// `did you mean 'replicas'?` if a choice is close to the word, else `expected one of: a, b, c`.
std::string suggest(std::string_view word, const std::vector<std::string>& choices);

/// Three significant digits with the handiest unit, such as `12.5 ms` or `432 GB`.
std::string format_seconds(double seconds);
std::string format_bytes(Bytes bytes);
std::string format_bandwidth(Bandwidth bandwidth);
std::string format_flop_rate(FlopRate rate);

/// Three significant digits, or the whole number with thousands separators.
std::string format_number(double value);
std::string format_count(std::int64_t count);

/// `1 request`, `1,200 requests`.
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace racksim
