#include "sim/study/sweep/sweep.hpp"

#include <mutex>
#include <utility>

#include "sim/core/hash.hpp"
#include "sim/output/table_shape.hpp"
#include "sim/run/simulation.hpp"

namespace racksim {
namespace {

std::uint64_t fingerprint_of(const ScenarioFile& file, const SweepPoint& point) {
  const std::uint64_t hash = stable_hash(record_of(0, {point}).json);
  try {
    return stable_hash(file.read(point).resolved, hash);
  } catch (const LayoutError& error) {
    return stable_hash(error.without_file(), hash);
  }
}

PointResult run_point(const ScenarioFile& file, std::size_t index, bool keep_rows, const Progress& report) {
  PointResult each{file.sweep().point(index)};
  try {
    each.result = simulate(file.read(each.point), {.keep_rows = keep_rows, .on_progress = report});
  } catch (const LayoutError& error) {
    each.error = error.without_file();
  }
  return each;
}

/// With the point's number in front; empty if it has none.
Table take_requests(std::size_t index, PointResult& point) {
  if (!point.result || point.result->tables.empty()) return {};
  Table table = std::move(point.result->tables.front());
  ensure(table.name == "requests", "a run's first table is of its requests");
  table.columns.insert(table.columns.begin(),
                       {"point", "1", std::vector(row_count(table), static_cast<std::int64_t>(index))});
  return table;
}

}  // namespace

SweepHeader plan_sweep(const ScenarioFile& file, std::string version, Shard shard, std::size_t jobs) {
  const Sweep& sweep = file.sweep();
  std::vector<std::uint64_t> hashes(sweep.size() / sweep.replications);
  for_each_in_parallel(hashes.size(), jobs,
                       [&](std::size_t index, const Progress& /*report*/) {
                         hashes[index] = fingerprint_of(file, sweep.point(index * sweep.replications));
                       },
                       {});
  SweepHeader header{std::move(version), empty_hash, sweep.size(), shard, {}, file.seed(), file.resolved()};
  for (const std::uint64_t hash : hashes)
    header.fingerprint = stable_hash(std::to_string(hash), header.fingerprint);
  header.axes.reserve(sweep.axes.size());
  for (const std::vector<Change>& axis : sweep.axes) header.axes.push_back(axis.front().path);
  return header;
}

void complete_sweep(Journal& journal, const ScenarioFile& file, std::size_t jobs,
                    const Progress& on_progress) {
  const SweepHeader& header = journal.header();
  std::vector<std::size_t> left;
  for (std::size_t point = 0; point < header.points; ++point) {
    if (!journal.has(point) && header.shard.has(point)) left.push_back(point);
  }
  std::mutex mutex;
  bool journal_failed = false;
  for_each_in_parallel(
      left.size(), jobs,
      [&](std::size_t index, const Progress& report) {
        PointResult point = run_point(file, left[index], header.requests, report);
        const Table requests = take_requests(left[index], point);
        PointRecord record = record_of(left[index], point);
        record.request_rows = row_count(requests);
        const std::scoped_lock lock{mutex};
        // A point that was cut short must stay the journal's last.
        if (std::exchange(journal_failed, true)) return;
        journal.add(record);
        if (record.request_rows > 0) journal.add_requests(record.point, requests, 0, record.request_rows);
        journal_failed = false;
      },
      on_progress);
}

}  // namespace racksim
