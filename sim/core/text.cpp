#include "sim/core/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <numeric>

#include <fmt/ranges.h>

namespace racksim {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

template <std::size_t N>
std::string with_prefix(double value, const std::array<std::string_view, N>& prefixes,
                        std::string_view unit) {
  std::size_t step = 0;
  for (; step + 1 < N && std::abs(value) >= 999.5; ++step) value /= 1000;
  return fmt::format("{} {}{}", format_number(value), prefixes[step], unit);
}

constexpr std::array<std::string_view, 7> large_prefixes{"", "k", "M", "G", "T", "P", "E"};
constexpr std::array<std::string_view, 5> small_prefixes{"p", "n", "u", "m", ""};

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lowered{text};
  for (char& letter : lowered) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lowered;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  return fmt::format("{}", fmt::join(words, separator));
}

std::string suggest(std::string_view word, const std::vector<std::string>& choices) {
  constexpr std::size_t most_listed = 40;
  constexpr std::size_t longest_compared = 100;
  if (choices.empty()) return "there are none";
  const std::string lowered = lower_case(word.substr(0, longest_compared));
  const auto distance = [&](const std::string& choice) { return edit_distance(lowered, lower_case(choice)); };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (distance(*nearest) <= std::min<std::size_t>(3, (word.size() + 1) / 3)) {
    return fmt::format("did you mean '{}'?", *nearest);
  }
  std::vector<std::string> listed = choices;
  if (listed.size() > most_listed) {
    listed.resize(most_listed);
    listed.emplace_back("...");
  }
  return "expected one of: " + join(listed);
}

std::string format_seconds(double seconds) {
  if (seconds == 0) return "0 s";
  const double picoseconds = seconds * 1e12;
  return std::isinf(picoseconds) ? format_number(seconds) + " s"
                                 : with_prefix(picoseconds, small_prefixes, "s");
}
std::string format_bytes(Bytes bytes) { return with_prefix(bytes.value, large_prefixes, "B"); }
std::string format_bandwidth(Bandwidth bandwidth) {
  return with_prefix(bandwidth.value, large_prefixes, "B/s");
}
std::string format_flop_rate(FlopRate rate) { return with_prefix(rate.value, large_prefixes, "FLOP/s"); }

std::string format_number(double value) {
  const bool whole = std::abs(value) >= 999.5 && std::abs(value) < 1e15;
  return whole ? format_count(std::llround(value)) : fmt::format("{:.3g}", value);
}

std::string format_count(std::int64_t count) {
  std::string digits = std::to_string(count);
  const std::size_t sign = count < 0 ? 1 : 0;
  for (std::size_t end = digits.size(); end > 3 + sign; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

}  // namespace racksim
