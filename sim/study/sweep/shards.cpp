#include "sim/study/sweep/shards.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "sim/output/table_shape.hpp"

namespace racksim {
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

class Merger {
 public:
  explicit Merger(std::filesystem::path folder) : folder_{std::move(folder)} {}

  void add(const std::string& file) {
    std::optional<Shard> shard;
    bool has_requests = false;
    read_table_in_parts(file, "shard")([&](const Table& part) {
      for (const std::string& line : leading_cells<std::string>(part, file)) {
        if (!shard) {
          shard = admit(parse_header(line, file), file);
          continue;
        }
        const std::optional<PointRecord> record = parse_record(line);
        if (!record || record->point >= first_.points || !shard->has(record->point) ||
            whole().has(record->point))
          refuse_as_damaged(file);
        whole().add(*record);
        has_requests = has_requests || record->request_rows > 0;
      }
    });
    if (!shard) refuse_as_damaged(file);
    if (has_requests) add_requests(file);
  }

  Journal finish() && {
    for (std::size_t number = 1; number <= first_.shard.count; ++number) {
      if (!holders_.contains(number))
        throw InputError{{"racksim merge"},
                         fmt::format("shard {}/{} is missing", number, first_.shard.count)};
    }
    if (const std::optional<std::size_t> point = whole().first_missing())
      refuse_as_damaged(holders_.at(*point % first_.shard.count + 1));
    return std::move(whole());
  }

 private:
  Journal& whole() {
    if (!whole_) report_bug("a merge begins with a header");
    return *whole_;
  }

  Shard admit(SweepHeader header, const std::string& file) {
    if (holders_.empty()) {
      first_ = header;
      first_file_ = file;
      SweepHeader of_whole = header;
      of_whole.shard = {};
      whole_ = Journal::passing(folder_, std::move(of_whole));
    }
    if (const std::string why = difference(first_, header); !why.empty())
      throw InputError{{file}, fmt::format("is not of the same sweep as {}: {}", first_file_, why)};
    if (const auto [other, added] = holders_.emplace(header.shard.number, file); !added)
      throw InputError{{file}, fmt::format("is shard {}, as {} is", other->first, other->second)};
    return header.shard;
  }

  void add_requests(const std::string& file) {
    read_table_in_parts(file, "requests")([&](const Table& part) {
      const std::vector<std::int64_t>& points = leading_cells<std::int64_t>(part, file);
      for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
        while (end < points.size() && points[end] == points[first]) ++end;
        const auto point = static_cast<std::size_t>(points[first]);
        if (point >= first_.points || whole().rows_due(point) < end - first) refuse_as_damaged(file);
        whole().add_requests(point, part, first, end - first);
      }
    });
  }

  std::filesystem::path folder_;
  SweepHeader first_;
  std::string first_file_;
  std::map<std::size_t, std::string> holders_;  ///< The file of each shard.
  std::optional<Journal> whole_;
};

}  // namespace

InParts<Table> shard_table(const Journal& shard) {
  return [&shard](const auto& take) {
    take(shard_row(header_line(shard.header())));
    shard.records()([&](const PointRecord& record) { take(shard_row(record_line(record))); });
  };
}

Journal merge_shards(const std::vector<std::string>& files, const std::filesystem::path& folder) {
  Merger merger{folder};
  for (const std::string& file : files) merger.add(file);
  return std::move(merger).finish();
}

}  // namespace racksim
