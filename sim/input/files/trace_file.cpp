#include "sim/input/files/trace_file.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/files/csv_numbers.hpp"
#include "sim/input/files/csv_reader.hpp"
#include "sim/input/files/row_hash.hpp"
#include "sim/input/files/timestamps.hpp"

namespace racksim {
namespace {

constexpr std::size_t most_rows = 200'000'000;
constexpr std::int64_t most_tokens = 100'000'000;

struct Format {
  std::string_view name;
  std::string_view arrival;
  std::string_view input_tokens;
  std::string_view output_tokens;
  /// Whether the arrival column's name says that a number in it is seconds. If not, it must hold dates,
  /// and the name is too common to be recognised without the token columns.
  bool names_seconds = false;
};

constexpr std::array<Format, 2> formats{{
    {"plain", "arrival_s", "input_tokens", "output_tokens", true},
    {"azure", "TIMESTAMP", "ContextTokens", "GeneratedTokens", false},
}};

Format renamed(Format format, const TraceColumns& columns) {
  if (!columns.arrival_s.empty()) {
    format.arrival = columns.arrival_s;
    format.names_seconds = true;
  }
  if (!columns.input_tokens.empty()) format.input_tokens = columns.input_tokens;
  if (!columns.output_tokens.empty()) format.output_tokens = columns.output_tokens;
  return format;
}

/// The first of the formats that have the most columns in this header.
std::optional<Format> recognise(const CsvHeader& header, const TraceColumns& columns) {
  std::optional<Format> best;
  int most_found = -1;
  for (const Format& known : formats) {
    const Format format = renamed(known, columns);
    const int found =
        (header.find(format.input_tokens) ? 1 : 0) + (header.find(format.output_tokens) ? 1 : 0);
    if (header.find(format.arrival) && (format.names_seconds || found == 2) && found > most_found) {
      best = format;
      most_found = found;
    }
  }
  return best;
}

std::string expected_header(const TraceColumns& columns) {
  if (!columns.arrival_s.empty()) return fmt::format("the column {}", in_quotes(columns.arrival_s));
  return "'arrival_s' and, optionally, 'input_tokens' and 'output_tokens', or Azure's "
         "'TIMESTAMP,ContextTokens,GeneratedTokens'; name other columns with the 'columns' key";
}

/// Times relative to the first row, subtracted as whole ticks so that epoch times lose nothing.
class ArrivalColumn {
 public:
  ArrivalColumn(const CsvReader& table, const Format& format)
      : index_{table.column(format.arrival)}, may_hold_seconds_{format.names_seconds} {
    table.refuse_rows_above_header(index_);
  }

  Duration read(const CsvReader& table, CsvNumbers& numbers) {
    const CsvCell cell = table.cell(index_);
    if (!first_) holds_dates_ = !may_hold_seconds_ || cell.text.find(':') != std::string_view::npos;
    const WideInt ticks = holds_dates_ ? timestamps_.ticks(cell) : seconds_in_ticks(cell, numbers);
    if (!first_) first_ = earliest_ = latest_ = ticks;
    earliest_ = std::min(earliest_, ticks);
    latest_ = std::max(latest_, ticks);
    if (latest_ - earliest_ > static_cast<std::int64_t>(horizon_seconds * ticks_per_second)) {
      throw cell.error("is more than 100 days from another row, which is the longest that a trace may last");
    }
    return Duration::from_ticks(static_cast<std::int64_t>(ticks - *first_));
  }

 private:
  static WideInt seconds_in_ticks(const CsvCell& cell, CsvNumbers& numbers) {
    // 10^11 s after 1970 is the year 5138, while 10^11 ms is 1973.
    constexpr WideInt too_late = WideInt{100'000'000'000} * 1'000'000'000'000;
    const std::optional<Decimal> seconds = numbers.number(cell);
    if (!seconds || seconds->digits < 0) throw cell.error("is not a number of seconds, zero or more");
    const WideInt ticks = seconds->rounded(12).value_or(too_late);
    if (ticks >= too_late)
      throw cell.error("is too large for seconds; if it is in ms, us or ns, convert the column");
    return ticks;
  }

  std::size_t index_;
  bool may_hold_seconds_;
  bool holds_dates_ = false;
  std::optional<WideInt> first_;
  WideInt earliest_ = 0;
  WideInt latest_ = 0;
  Timestamps timestamps_;
};

/// A column that is empty or 0 throughout, as the results of a plain server have it, counts as absent.
class TokenColumn {
 public:
  TokenColumn(const CsvReader& table, std::string_view name, bool required) {
    if (required || table.header().find(name)) index_ = table.column(name);
  }

  std::uint32_t read(const CsvReader& table, CsvNumbers& numbers) {
    constexpr std::string_view not_a_count = "is not a positive whole number";
    if (!index_) return 0;
    const CsvCell cell = table.cell(*index_);
    const WideInt count = cell.text.empty() ? 0 : numbers.whole_number(cell).value_or(-1);
    if (count < 0) throw cell.error(not_a_count);
    if (count > most_tokens)
      throw cell.error(fmt::format("is more than the limit of {}", counted(most_tokens, "token")));
    if (count == 0 && !first_blank_) first_blank_ = cell.error(not_a_count);
    has_counts_ = has_counts_ || count > 0;
    if (has_counts_ && first_blank_) throw InputError{*first_blank_};
    return static_cast<std::uint32_t>(count);
  }

  [[nodiscard]] bool has_counts() const { return has_counts_; }

 private:
  std::optional<std::size_t> index_;
  std::optional<InputError> first_blank_;
  bool has_counts_ = false;
};

void sort_from_zero(std::vector<TraceRow>& rows) {
  if (!std::ranges::is_sorted(rows, {}, &TraceRow::at)) std::ranges::stable_sort(rows, {}, &TraceRow::at);
  const Duration earliest = rows.front().at;
  for (TraceRow& row : rows) row.at -= earliest;
}

std::uint64_t hash_of(const std::vector<TraceRow>& rows) {
  RowHash hash;
  for (const TraceRow& row : rows) {
    hash.add_number(static_cast<std::uint64_t>(row.at.ticks()));
    hash.add_number((std::uint64_t{row.output_tokens} << 32U) | row.input_tokens);
  }
  return hash.value();
}

}  // namespace

Trace read_trace(const std::filesystem::path& file, const TraceColumns& columns, const Origin& named_at) {
  const auto is_header = [&](const CsvHeader& header) { return recognise(header, columns).has_value(); };
  CsvReader table{file, named_at, is_header, expected_header(columns)};
  const Format format = recognise(table.header(), columns).value_or(Format{});
  ArrivalColumn arrival{table, format};
  TokenColumn input{table, format.input_tokens, !columns.input_tokens.empty()};
  TokenColumn output{table, format.output_tokens, !columns.output_tokens.empty()};
  CsvNumbers numbers{table.separator()};

  Trace trace{.format = std::string{format.name}};
  while (table.next_row(most_rows)) {
    trace.rows.push_back(
        {arrival.read(table, numbers), input.read(table, numbers), output.read(table, numbers)});
  }
  numbers.finish();
  sort_from_zero(trace.rows);
  trace.has_input_tokens = input.has_counts();
  trace.has_output_tokens = output.has_counts();
  trace.hash = hash_of(trace.rows);
  return trace;
}

}  // namespace racksim
