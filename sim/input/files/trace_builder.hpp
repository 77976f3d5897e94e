// What the trace readers share: which columns a format has, and the checks that turn cells into a Trace.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "sim/input/files/csv_numbers.hpp"
#include "sim/input/files/timestamps.hpp"
#include "sim/input/files/trace_file.hpp"

namespace racksim {

inline constexpr std::size_t most_trace_rows = 200'000'000;

struct TraceFormat {
  enum class Times : std::uint8_t { seconds_or_dates, dates, seconds, milliseconds };

  std::string_view name;
  std::string_view arrival;
  std::string_view input_tokens;
  std::string_view output_tokens;
  /// Unless it is `seconds_or_dates`, the arrival column's name is too common to be recognised alone.
  Times times = Times::seconds_or_dates;
  bool zero_means_failed = false;  ///< A row with no tokens is a failed request, and not a mistake.
};

inline constexpr TraceFormat plain_format{"plain", "arrival_s", "input_tokens", "output_tokens"};

/// The first of the formats that have the most columns in this header, with the user's names put in.
std::optional<TraceFormat> recognise(std::span<const TraceFormat> formats, const CsvHeader& header,
                                     const TraceColumns& columns);

/// A warning if the header lacks a length and has an unread column that may hold it; otherwise empty.
std::string overlooked_lengths(const TraceFormat& format, const CsvHeader& header);

/// One request as written. A column that the file lacks is empty.
struct TraceCells {
  CsvCell arrival;
  std::optional<CsvCell> input_tokens;
  std::optional<CsvCell> output_tokens;
};

class TraceBuilder {
 public:
  /// Without `numbers`, a number has no grouping and its decimal mark is the point.
  explicit TraceBuilder(const TraceFormat& format, std::optional<CsvNumbers> numbers = std::nullopt);

  void add(const TraceCells& cells);
  /// The block hashes of the row last added, written at `where`. Either every row has them or none.
  void add_blocks(std::span<const std::uint64_t> blocks, const Origin& where);
  void skip_failed() { ++trace_.failed_rows; }

  /// Sorted, shifted and hashed. A trace with no row left is reported at `file`.
  Trace finish(const Origin& file) &&;

 private:
  /// A column that is empty or 0 throughout, as the results of a plain server have it, counts as absent.
  struct TokenColumn {
    std::optional<InputError> first_blank;
    bool has_counts = false;

    void note(std::uint32_t count, const std::optional<CsvCell>& cell);
  };

  std::uint32_t tokens(const std::optional<CsvCell>& cell);
  WideInt ticks(const CsvCell& cell);
  Duration since_first_row(WideInt at, const CsvCell& cell);

  TraceFormat format_;
  std::optional<CsvNumbers> numbers_;
  Timestamps timestamps_;
  std::optional<WideInt> first_;
  WideInt earliest_ = 0;
  WideInt latest_ = 0;
  TokenColumn input_;
  TokenColumn output_;
  Trace trace_;
};

}  // namespace racksim
