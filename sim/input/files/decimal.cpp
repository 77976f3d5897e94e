#include "sim/input/files/decimal.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <string>

#include <fmt/core.h>

namespace racksim {
namespace {

constexpr int most_digits = 36;

constexpr auto powers_of_ten = [] {
  std::array<WideInt, most_digits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers.at(i) = powers.at(i - 1) * 10;
  return powers;
}();

WideInt ten_to(int power) { return powers_of_ten.at(static_cast<std::size_t>(power)); }

/// True for a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

/// False if there are none.
inline bool take_digits(std::string_view& text, Decimal& number, bool after_point) {
  std::size_t taken = 0;
  for (; taken < text.size(); ++taken) {
    const char letter = text[taken];
    if (letter == '_' && taken > 0 && taken + 1 < text.size() && is_digit(text[taken + 1])) continue;
    if (!is_digit(letter)) break;
    const bool kept = number.digits < ten_to(most_digits - 1);
    if (kept) number.digits = (number.digits * 10) + (letter - '0');
    number.exponent += (kept ? 0 : 1) - (after_point ? 1 : 0);
  }
  text.remove_prefix(taken);
  return taken > 0;
}

/// An `E` with no digits after it is left: it may start a unit, as in `2EB`.
int take_exponent(std::string_view& text) {
  if (!text.starts_with('e') && !text.starts_with('E')) return 0;
  std::string_view rest = text.substr(1);
  const bool negative = take_sign(rest);
  if (rest.empty() || !is_digit(rest.front())) return 0;
  constexpr int beyond_any_range = 100'000'000;
  int exponent = 0;
  for (; !rest.empty() && is_digit(rest.front()); rest.remove_prefix(1)) {
    exponent = std::min((exponent * 10) + (rest.front() - '0'), beyond_any_range);
  }
  text = rest;
  return negative ? -exponent : exponent;
}

}  // namespace

bool Decimal::is_whole() const {
  return exponent >= 0 || digits == 0 || (-exponent <= most_digits && digits % ten_to(-exponent) == 0);
}

std::optional<WideInt> Decimal::rounded(int shift) const {
  const int power = exponent + shift;
  if (digits == 0 || power < -most_digits) return 0;
  if (power < 0) return (digits + (ten_to(-power) / (digits < 0 ? -2 : 2))) / ten_to(-power);
  if (power > most_digits || std::max(digits, -digits) >= ten_to(most_digits - power)) return std::nullopt;
  return digits * ten_to(power);
}

std::optional<double> Decimal::to_double(int shift) const {
  const std::string text = fmt::format("{}e{}", digits, exponent + shift);
  double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) return std::nullopt;
  return value;
}

std::optional<Decimal> take_decimal(std::string_view& text) {
  std::string_view rest = text;
  Decimal number;
  const bool negative = take_sign(rest);
  bool has_digits = take_digits(rest, number, false);
  if (rest.starts_with('.')) {
    rest.remove_prefix(1);
    has_digits = take_digits(rest, number, true) || has_digits;
  }
  if (!has_digits) return std::nullopt;
  number.exponent += take_exponent(rest);
  text = rest;
  return Decimal{negative ? -number.digits : number.digits, number.exponent};
}

std::optional<Decimal> parse_decimal(std::string_view text) {
  std::optional<Decimal> number = take_decimal(text);
  if (!text.empty()) number.reset();
  return number;
}

}  // namespace racksim
