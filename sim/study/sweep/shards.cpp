#include "sim/study/sweep/shards.hpp"

#include <map>
#include <utility>

namespace racksim::sweep {
namespace {

Table shard_row(std::string line) {
  Table table{"shard"};
  table.add("line", "text", std::vector{std::move(line)});
  return table;
}

/// The cells of a table's first column.
template <class Cell>
const std::vector<Cell>& leading_cells(const Table& table, const std::string& file) {
  const auto* cells =
      table.columns.empty() ? nullptr : std::get_if<std::vector<Cell>>(&table.columns.front().values);
  if (cells == nullptr) refuse_as_damaged(file);
  return *cells;
}

void add_requests(const std::string& file, Journal& journal) {
  read_table_in_parts(file, "requests")([&](const Table& part) {
    const std::vector<std::int64_t>& points = leading_cells<std::int64_t>(part, file);
    for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
      while (end < points.size() && points[end] == points[first]) ++end;
      const auto point = static_cast<std::size_t>(points[first]);
      if (point >= journal.header().points || journal.rows_due(point) < end - first) refuse_as_damaged(file);
      journal.add_requests(point, part, first, end - first);
    }
  });
}

/// Adds the file's points to the journal that `journal_for` gives for its header.
void read_shard(const std::string& file, const std::function<Journal&(const SweepHeader&)>& journal_for) {
  Journal* journal = nullptr;
  Shard shard;
  bool has_requests = false;
  constexpr std::string_view no_shard = "is not a shard; give the files that `racksim sweep --shard` wrote";
  read_table_in_parts(file, "shard", no_shard)([&](const Table& part) {
    for (const std::string& line : leading_cells<std::string>(part, file)) {
      if (journal == nullptr) {
        const SweepHeader header = parse_header(line, file);
        shard = header.shard;
        journal = &journal_for(header);
        continue;
      }
      const std::optional<PointRecord> record = parse_record(line);
      if (!record || record->point >= journal->header().points || !shard.has(record->point) ||
          journal->has(record->point))
        refuse_as_damaged(file);
      journal->add(*record);
      has_requests = has_requests || record->request_rows > 0;
    }
  });
  if (journal == nullptr) refuse_as_damaged(file);
  if (has_requests) add_requests(file, *journal);
  for (std::size_t point = 0; point < journal->header().points; ++point) {
    if (shard.has(point) && (!journal->has(point) || journal->rows_due(point) > 0)) refuse_as_damaged(file);
  }
}

}  // namespace

InParts<Table> shard_table(const Journal& shard) {
  return [&shard](const auto& take) {
    take(shard_row(header_line(shard.header())));
    shard.records()([&](const PointRecord& record) { take(shard_row(record_line(record))); });
  };
}

std::optional<Journal> finished_shard(const std::string& file, const SweepHeader& header,
                                      const std::filesystem::path& folder) {
  Journal journal = Journal::temporary(folder, header);
  try {
    read_shard(file, [&](const SweepHeader& kept) -> Journal& {
      if (kept.shard != header.shard || !difference(kept, header).empty())
        throw InputError{{file}, "is another's"};
      return journal;
    });
  } catch (const InputError&) {
    return std::nullopt;
  }
  return journal;
}

Journal merge_shards(const std::vector<std::string>& files, const std::filesystem::path& folder) {
  std::optional<Journal> whole;
  SweepHeader first;
  std::map<std::size_t, std::string> holders;
  for (const std::string& file : files) {
    read_shard(file, [&](SweepHeader header) -> Journal& {
      if (!whole) first = header;
      if (const std::string why = difference(first, header); !why.empty())
        throw InputError{{file}, "is not of the same sweep as {}: {}", files.front(), why};
      if (const auto [other, added] = holders.emplace(header.shard.number, file); !added)
        throw InputError{{file}, "is shard {}, as {} is", other->first, other->second};
      header.shard = {};
      return whole ? *whole : whole.emplace(Journal::temporary(folder, std::move(header)));
    });
  }
  for (std::size_t number = 1; number <= first.shard.count; ++number) {
    if (!holders.contains(number))
      throw InputError{{"racksim merge"}, "shard {}/{} is missing", number, first.shard.count};
  }
  return std::move(whole).value();
}

}  // namespace racksim::sweep
