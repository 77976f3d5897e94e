// A number exactly as it was written: digits x 10^exponent. A unit's prefix only moves the exponent, so a
// value is rounded once. Digits past the 36th are left out.
#pragma once

#include <optional>
#include <string_view>

namespace racksim {

/// Wide enough for a calendar time in picoseconds.
using WideInt = __int128_t;

struct Decimal {
  WideInt digits = 0;  ///< Signed.
  int exponent = 0;

  [[nodiscard]] bool is_whole() const;
  /// The nearest whole number to this x 10^`shift`; nothing if that has more than 36 digits.
  [[nodiscard]] std::optional<WideInt> rounded(int shift = 0) const;
  /// The nearest double to this x 10^`shift`; nothing if that is too large or too small for one.
  [[nodiscard]] std::optional<double> to_double(int shift = 0) const;
};

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Takes a number such as `-12`, `.5`, `1_000` or `2.5e10` off the front of `text`, if one is there.
std::optional<Decimal> take_decimal(std::string_view& text);

/// The number, if `text` holds that and nothing else.
std::optional<Decimal> parse_decimal(std::string_view text);

}  // namespace racksim
