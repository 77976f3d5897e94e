#include "sim/input/files/trace_file.hpp"

#include <array>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "sim/input/files/json_trace.hpp"
#include "sim/input/files/trace_builder.hpp"

namespace racksim {
namespace {

constexpr std::array<TraceFormat, 3> csv_formats{{
    plain_format,
    {"azure", "TIMESTAMP", "ContextTokens", "GeneratedTokens", TraceFormat::Times::dates},
    {"burstgpt", "Timestamp", "Request tokens", "Response tokens", TraceFormat::Times::seconds, true},
}};

std::string expected_header(const TraceColumns& columns) {
  if (!columns.arrival_s.empty()) return fmt::format("the column {}", in_quotes(columns.arrival_s));
  return "'arrival_s' and, optionally, 'input_tokens' and 'output_tokens', Azure's "
         "'TIMESTAMP,ContextTokens,GeneratedTokens', or BurstGPT's 'Timestamp,Request tokens,Response "
         "tokens'; "
         "name other columns with the 'columns' key";
}

Trace read_csv_trace(LineReader lines, const TraceColumns& columns) {
  const Origin file{.file = lines.name()};
  const auto is_header = [&](const CsvHeader& header) {
    return recognise(csv_formats, header, columns).has_value();
  };
  CsvReader table{std::move(lines), is_header, expected_header(columns)};
  const TraceFormat format = recognise(csv_formats, table.header(), columns).value_or(plain_format);
  const std::size_t arrival = table.column(format.arrival);
  table.refuse_rows_above_header(arrival);
  const auto column = [&](std::string_view name, const std::string& named) {
    return !named.empty() || table.header().find(name) ? std::optional{table.column(name)} : std::nullopt;
  };
  const auto cell = [&](std::optional<std::size_t> index) {
    return index ? std::optional{table.cell(*index)} : std::nullopt;
  };
  const std::optional<std::size_t> input = column(format.input_tokens, columns.input_tokens);
  const std::optional<std::size_t> output = column(format.output_tokens, columns.output_tokens);

  TraceBuilder builder{format, CsvNumbers{table.separator()}};
  while (table.next_row(most_trace_rows)) builder.add({table.cell(arrival), cell(input), cell(output)});
  Trace trace = std::move(builder).finish(file);
  trace.caveat = overlooked_lengths(format, table.header());
  return trace;
}

}  // namespace

Trace read_trace(const std::filesystem::path& file, const TraceColumns& columns, const Origin& named_at) {
  LineReader lines{file, named_at, CsvReader::longest_row};
  if (starts_as_json(lines.beginning())) return read_json_trace(lines, columns);
  return read_csv_trace(std::move(lines), columns);
}

}  // namespace racksim
