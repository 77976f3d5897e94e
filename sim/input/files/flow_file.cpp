#include "sim/input/files/flow_file.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "sim/input/files/csv_numbers.hpp"
#include "sim/input/files/csv_reader.hpp"
#include "sim/input/files/row_hash.hpp"

namespace racksim {
namespace {

constexpr std::size_t most_flows = 10'000'000;

/// Most of the names are enough, so that a misspelt one gets a message of its own.
bool is_header(const CsvHeader& header) {
  constexpr std::array<std::string_view, 5> names{"id", "start_s", "src", "dst", "bytes"};
  return std::ranges::count_if(names, [&](std::string_view name) { return header.find(name).has_value(); }) >
         2;
}

std::string name_in(const CsvCell& cell) {
  if (cell.text.empty()) throw cell.error("is not a name");
  return std::string{cell.text};
}

Instant start_in(const CsvCell& cell, CsvNumbers& numbers) {
  const std::optional<Decimal> seconds = numbers.number(cell);
  if (!seconds || seconds->digits < 0) throw cell.error("is not a number of seconds, zero or more");
  const std::optional<WideInt> ticks = seconds->rounded(12);
  if (!ticks || *ticks > static_cast<std::int64_t>(horizon_seconds * ticks_per_second)) {
    throw cell.error("is later than 100 days; give seconds from the start of the run");
  }
  return Instant{} + Duration::from_ticks(static_cast<std::int64_t>(*ticks));
}

Bytes bytes_in(const CsvCell& cell, CsvNumbers& numbers) {
  constexpr WideInt most_bytes = 1'000'000'000'000'000;
  const WideInt bytes = numbers.whole_number(cell).value_or(-1);
  if (bytes < 0) throw cell.error("is not a whole number of bytes, zero or more");
  if (bytes > most_bytes) throw cell.error("is more than the limit of 1 PB");
  return Bytes{static_cast<double>(bytes)};
}

std::uint64_t hash_of(const std::vector<FlowRow>& rows) {
  RowHash hash;
  for (const FlowRow& row : rows) {
    hash.add_text(row.id);
    hash.add_number(static_cast<std::uint64_t>(row.start.ticks()));
    hash.add_text(row.from);
    hash.add_text(row.to);
    hash.add_number(static_cast<std::uint64_t>(row.bytes.value));
  }
  return hash.value();
}

}  // namespace

FlowFile read_flows(const std::filesystem::path& file, const Origin& named_at) {
  CsvReader table{file, named_at, is_header, "'id,start_s,src,dst,bytes'"};
  const std::size_t id = table.column("id");
  const std::size_t start = table.column("start_s");
  const std::size_t from = table.column("src");
  const std::size_t to = table.column("dst");
  const std::size_t bytes = table.column("bytes");
  table.refuse_rows_above_header(start);
  CsvNumbers numbers{table.separator()};

  FlowFile flows;
  std::unordered_map<std::string, int> line_of_id;
  while (table.next_row(most_flows)) {
    const FlowRow& row = flows.rows.emplace_back(FlowRow{
        .id = name_in(table.cell(id)),
        .start = start_in(table.cell(start), numbers),
        .from = name_in(table.cell(from)),
        .to = name_in(table.cell(to)),
        .bytes = bytes_in(table.cell(bytes), numbers),
        .line = table.cell(id).line,
    });
    if (const auto [earlier, is_new] = line_of_id.emplace(row.id, row.line); !is_new) {
      throw table.cell(id).error(fmt::format("is repeated; it is already on line {}", earlier->second));
    }
  }
  numbers.finish();
  std::ranges::sort(flows.rows, {}, [](const FlowRow& row) { return std::pair{row.start, row.line}; });
  flows.hash = hash_of(flows.rows);
  return flows;
}

}  // namespace racksim
