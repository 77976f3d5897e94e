#include "sim/input/files/json_trace.hpp"

#include <array>
#include <utility>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/files/json_record.hpp"
#include "sim/input/files/trace_builder.hpp"
#include "sim/input/files/vllm_result.hpp"

namespace racksim {
namespace {

/// A detailed benchmark result is one line that holds every generated text.
constexpr std::size_t longest_object = 1U << 30U;
constexpr std::string_view blocks_key = "hash_ids";
constexpr TraceFormat mooncake_format{"mooncake", "timestamp", "input_length", "output_length",
                                      TraceFormat::Times::milliseconds};

/// The next object, which runs on to the end of the file if it is the first and its line is left open.
std::optional<JsonRecord> next_record(LineReader& lines, bool first) {
  std::string text;
  do {
    if (!lines.read(text)) return std::nullopt;
  } while (trimmed(text).empty());
  const int line = lines.line_number();
  const std::string_view start = trimmed(text);
  if (first &&
      (start.ends_with('{') || start.ends_with('[') || (start.ends_with(',') && !start.ends_with("},")))) {
    for (std::string more; lines.read(more); text.append("\n").append(more)) {
      if (text.size() > longest_object)
        throw InputError{{.file = lines.name(), .line = line}, "this object is longer than 1 GiB"};
    }
  }
  return JsonRecord{text, lines.name(), line};
}

TraceFormat format_of(const JsonRecord& first, const TraceColumns& columns) {
  // Only its hashes tell a Mooncake trace from others whose `timestamp` is in some other unit.
  const TraceFormat& known =
      first.has(blocks_key) && columns.arrival_s.empty() ? mooncake_format : plain_format;
  TraceFormat unhashed = mooncake_format;
  unhashed.name = plain_format.name;
  unhashed.arrival = plain_format.arrival;
  unhashed.times = plain_format.times;
  if (const auto format = recognise(std::array{known, plain_format, unhashed}, first.keys(), columns))
    return *format;
  const std::string expected = !columns.arrival_s.empty()
                                   ? fmt::format("the key {}", in_quotes(columns.arrival_s))
                                   : "Mooncake's 'timestamp', 'input_length', 'output_length' and "
                                     "'hash_ids', a result of 'vllm bench serve', or "
                                     "'arrival_s'; name other keys with the 'columns' key";
  throw InputError{first.origin({}), "{} are not the keys of a known trace; expected {}",
                   in_quotes(join(first.keys().names)), expected};
}

std::vector<std::uint64_t> blocks_of(const JsonRecord& record) {
  const std::vector<std::string>& written = record.list(blocks_key);
  std::vector<std::uint64_t> blocks;
  blocks.reserve(written.size());
  for (const std::string_view text : written) {
    const std::optional<Decimal> number = parse_decimal(text);
    const std::optional<WideInt> block = number && number->is_whole() ? number->rounded() : std::nullopt;
    if (!block || *block < INT64_MIN || *block > WideInt{UINT64_MAX})
      throw InputError{record.origin(blocks_key), "{} is not a whole number of at most 64 bits",
                       in_quotes(text)};
    blocks.push_back(static_cast<std::uint64_t>(*block));
  }
  return blocks;
}

Trace read_lines(JsonRecord first, LineReader& lines, const TraceColumns& columns) {
  const TraceFormat format = format_of(first, columns);
  const bool has_blocks = format.name == mooncake_format.name;
  const bool drops_blocks = !has_blocks && first.has(blocks_key);
  const bool has_input = !columns.input_tokens.empty() || first.has(format.input_tokens);
  const bool has_output = !columns.output_tokens.empty() || first.has(format.output_tokens);
  const std::string overlooked = overlooked_lengths(format, first.keys());
  TraceBuilder builder{format};
  for (std::optional<JsonRecord> record = std::move(first); record; record = next_record(lines, false)) {
    const auto cell = [&](std::string_view key, bool in_first_row) -> std::optional<CsvCell> {
      if (in_first_row) return record->cell(key);
      if (record->has(key))
        throw InputError{record->origin(key),
                         "the first row lacks this key; give it in every row or in none"};
      return std::nullopt;
    };
    builder.add({record->cell(format.arrival), cell(format.input_tokens, has_input),
                 cell(format.output_tokens, has_output)});
    if (has_blocks) builder.add_blocks(blocks_of(*record), record->origin(blocks_key));
  }
  Trace trace = std::move(builder).finish({.file = lines.name()});
  if (drops_blocks) {
    trace.caveat = fmt::format(
        "'{}' is read as seconds or dates, so this is not taken for a Mooncake trace and its '{}' are not "
        "used",
        format.arrival, blocks_key);
  }
  trace.caveat += (trace.caveat.empty() || overlooked.empty() ? "" : "; ") + overlooked;
  return trace;
}

}  // namespace

bool starts_as_json(std::string_view beginning) {
  if (beginning.starts_with("\ufeff")) beginning.remove_prefix(3);
  std::string marks;
  for (std::size_t i = 0; i < beginning.size() && marks.size() < 2; ++i) {
    if (static_cast<unsigned char>(beginning[i]) > ' ') marks += beginning[i];
  }
  return marks == "{\"" || marks == "{}" || marks == "[{";
}

Trace read_json_trace(LineReader& lines, const TraceColumns& columns) {
  lines.allow_lines_of(longest_object);
  std::optional<JsonRecord> first = next_record(lines, true);
  if (!first) report_bug("a file that starts as JSON has a first line");
  if (!is_vllm_result(*first)) return read_lines(std::move(*first), lines, columns);

  if (!columns.arrival_s.empty() || !columns.input_tokens.empty() || !columns.output_tokens.empty())
    throw InputError{first->origin({}), "a result of 'vllm bench serve' has fixed keys; remove 'columns'"};
  if (const std::optional<JsonRecord> second = next_record(lines, false))
    throw InputError{second->origin({}),
                     "a second result follows the first; keep one benchmark run in a file"};
  return read_vllm_result(*first);
}

}  // namespace racksim
