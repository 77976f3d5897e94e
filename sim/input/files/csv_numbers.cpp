#include "sim/input/files/csv_numbers.hpp"

#include <algorithm>
#include <string>

#include <fmt/core.h>

namespace racksim {
namespace {

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

/// The length of the thousands separator that starts `text`; 0 if there is none.
std::size_t group_mark_length(std::string_view text, char decimal_mark) {
  if (text.starts_with(other_mark(decimal_mark))) return 1;
  for (const std::string_view mark : {" ", "'", "\u00a0", "\u202f", "\u2019"}) {
    if (text.starts_with(mark)) return mark.size();
  }
  return 0;
}

std::size_t leading_digits(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
}

/// The value if `decimal_mark` starts the fraction and the other mark may only group thousands.
std::optional<Decimal> read_with(std::string_view text, char decimal_mark) {
  const std::size_t sign = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  const std::size_t first_group = leading_digits(text.substr(sign));
  const bool may_group = first_group >= 1 && first_group <= 3 && text[sign] != '0';
  std::string plain{text.substr(0, sign + first_group)};
  text.remove_prefix(plain.size());
  for (std::size_t mark = 0; may_group && (mark = group_mark_length(text, decimal_mark)) > 0;) {
    if (leading_digits(text.substr(mark)) != 3) return std::nullopt;
    plain += text.substr(mark, 3);
    text.remove_prefix(mark + 3);
    if (!text.empty() && text.front() != decimal_mark && group_mark_length(text, decimal_mark) == 0)
      return std::nullopt;
  }
  if (text.find(other_mark(decimal_mark)) != std::string_view::npos) return std::nullopt;
  plain += text;
  std::ranges::replace(plain, ',', '.');
  return parse_decimal(plain);
}

}  // namespace

std::optional<WideInt> CsvNumbers::whole_number(const CsvCell& cell) {
  const std::optional<Decimal> number = read(cell, true);
  if (!number || !number->is_whole()) return std::nullopt;
  constexpr WideInt too_long = WideInt{1'000'000'000'000'000'000} * 1'000'000'000'000'000'000;
  return number->rounded().value_or(number->digits < 0 ? -too_long : too_long);
}

std::optional<Decimal> CsvNumbers::read(const CsvCell& cell, bool whole) {
  // Nearly every cell is plain digits, or has the point that the table is known to use.
  const bool known_point = settled_on_line_ > 0 && decimal_mark_ == '.';
  if (known_point || cell.text.find('.') == std::string_view::npos) {
    if (const std::optional<Decimal> plain = parse_decimal(cell.text)) return plain;
  }
  const std::optional<Decimal> with_point = read_with(cell.text, '.');
  const std::size_t mark = cell.text.find_first_of(".,");
  if (mark == std::string_view::npos) return with_point;
  const std::optional<Decimal> with_comma = read_with(cell.text, ',');
  if (!with_point && !with_comma) return std::nullopt;
  if (!with_point || !with_comma) {
    settle(cell, with_point ? '.' : ',');
  } else if (settled_on_line_ == 0) {
    assume(cell, cell.text[mark], whole);
  }
  return decimal_mark_ == '.' ? with_point : with_comma;
}

void CsvNumbers::assume(const CsvCell& cell, char written_mark, bool whole) {
  const bool customary = written_mark == (separator_ == ';' ? ',' : '.');
  const bool groups = whole && !customary;
  const char decimal_mark = groups ? other_mark(written_mark) : written_mark;
  if (!assumed_) {
    assumed_ =
        cell.error(fmt::format("is ambiguous: its '{}' could mark decimals or thousands; write numbers "
                               "without grouping, as 1250 or 1.25",
                               written_mark));
    decimal_mark_ = decimal_mark;
  }
  if (decimal_mark != decimal_mark_) throw InputError{*assumed_};
  // Of counts, only a quoted "2,000" between commas is safe: elsewhere `2.000` may well be two thousand.
  const bool safe = whole ? groups && separator_ == ',' : customary;
  needs_support_ = needs_support_ || !safe;
}

void CsvNumbers::settle(const CsvCell& cell, char decimal_mark) {
  if (settled_on_line_ > 0 && decimal_mark != decimal_mark_) {
    throw cell.error(
        fmt::format("does not fit line {}, where the decimal mark is '{}'; use one mark throughout",
                    settled_on_line_, decimal_mark_));
  }
  if (assumed_ && decimal_mark != decimal_mark_) throw InputError{*assumed_};
  if (settled_on_line_ == 0) settled_on_line_ = cell.line;
  decimal_mark_ = decimal_mark;
}

void CsvNumbers::finish() const {
  if (assumed_ && needs_support_ && settled_on_line_ == 0) throw InputError{*assumed_};
}

}  // namespace racksim
