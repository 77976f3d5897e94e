// The numbers of one table, with a decimal point or a decimal comma and with or without grouped thousands.
// `1,250` and `1.250` can each mean two things. Such a value is read the likelier way, and the reading
// stands only if the table's other numbers bear it out or, failing any, it is the custom for the separator.
#pragma once

#include <optional>

#include "sim/input/files/csv_reader.hpp"
#include "sim/input/files/decimal.hpp"

namespace racksim {

class CsvNumbers {
 public:
  explicit CsvNumbers(char separator) : separator_{separator} {}

  /// Nothing if the cell is not a number.
  std::optional<Decimal> number(const CsvCell& cell) { return read(cell, false); }
  /// Nothing if the cell is not a whole number. One too long to hold comes out as 10^36.
  std::optional<WideInt> whole_number(const CsvCell& cell);

  /// Call after the last row: refuses a reading that nothing bore out.
  void finish() const;

 private:
  std::optional<Decimal> read(const CsvCell& cell, bool whole);
  void assume(const CsvCell& cell, char written_mark, bool whole);
  void settle(const CsvCell& cell, char decimal_mark);

  char separator_;
  char decimal_mark_ = '\0';           ///< Assumed or settled; zero until a number has a mark.
  int settled_on_line_ = 0;            ///< 0 while it is only assumed.
  std::optional<InputError> assumed_;  ///< About the first value that rests on the assumption.
  bool needs_support_ = false;
};

}  // namespace racksim
