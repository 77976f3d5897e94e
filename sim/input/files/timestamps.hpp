// Dates with a time of day, as logs and spreadsheets write them, read to the picosecond.
// A time with no zone is taken as it stands: daylight saving and leap seconds are left out.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/input/files/csv_reader.hpp"
#include "sim/input/files/decimal.hpp"

namespace racksim {

/// Reads one column, whose earlier rows decide what `03/04/2024` means.
class Timestamps {
 public:
  /// Picoseconds since 1970. A cell that is no date and time, or could be two, is an InputError.
  WideInt ticks(const CsvCell& cell);

 private:
  WideInt midnight(std::string_view written, const CsvCell& cell);

  std::optional<std::string> date_;  ///< As the last row wrote it; most rows repeat it.
  WideInt midnight_ = 0;
  std::string clock_;  ///< strptime needs a terminated copy.
  std::optional<bool> day_first_;
  std::optional<bool> zoned_;
};

}  // namespace racksim
