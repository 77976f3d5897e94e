#include "sim/study/sweep/sweep.hpp"

#include <mutex>
#include <utility>

#include "sim/core/hash.hpp"

namespace racksim::sweep {
namespace {

std::uint64_t fingerprint_of(const ScenarioFile& file, const SweepPoint& point) {
  const std::uint64_t hash = stable_hash(record_of(0, {point}).json);
  try {
    return stable_hash(file.read(point).resolved(), hash);
  } catch (const LayoutError& error) {
    return stable_hash(error.without_file(), hash);
  }
}

/// With the point's number in front; empty if it has none.
Table take_requests(std::size_t index, Trial& trial) {
  if (!trial.result || trial.result->tables.empty()) return {};
  Table table = std::move(trial.result->tables.front());
  ensure(table.name == "requests", "a run's first table is of its requests");
  table.columns.insert(table.columns.begin(),
                       {"point", "1", std::vector(row_count(table), static_cast<std::int64_t>(index))});
  return table;
}

}  // namespace

SweepHeader plan_sweep(const ScenarioFile& file, std::string version, Shard shard,
                       const Experiment& experiment) {
  const Sweep& sweep = file.sweep();
  std::vector<std::uint64_t> hashes(sweep.size() / sweep.replications);
  experiment.for_each(hashes.size(), [&](std::size_t index, const Progress& /*report*/) {
    hashes[index] = fingerprint_of(file, sweep.point(index * sweep.replications));
  });
  SweepHeader header{std::move(version), empty_hash, sweep.size(), shard, {}, file.seed(), file.resolved()};
  for (const std::uint64_t hash : hashes)
    header.fingerprint = stable_hash(std::to_string(hash), header.fingerprint);
  header.axes = mapped(sweep.axes, [](const std::vector<Change>& axis) { return axis.front().path; });
  return header;
}

void complete_sweep(Journal& journal, const ScenarioFile& file, Experiment experiment) {
  const SweepHeader& header = journal.header();
  std::vector<std::size_t> left;
  for (std::size_t point = 0; point < header.points; ++point) {
    if (!journal.has(point) && header.shard.has(point)) left.push_back(point);
  }
  std::mutex mutex;
  bool journal_failed = false;
  experiment.options.keep_rows = header.requests;
  experiment.for_each(left.size(), [&](std::size_t index, const Progress& report) {
    PointResult point{file.sweep().point(left[index])};
    const Variant variant = with_changes(file, point.point.changes, Tolerate::layout_errors);
    point.trial = experiment.run_one(variant, point.point.replication, report);
    const Table requests = take_requests(left[index], point.trial);
    PointRecord record = record_of(left[index], point);
    record.request_rows = row_count(requests);
    const std::scoped_lock lock{mutex};
    // A point that was cut short must stay the journal's last.
    if (std::exchange(journal_failed, true)) return;
    journal.add(record);
    if (record.request_rows > 0) journal.add_requests(record.point, requests, 0, record.request_rows);
    journal_failed = false;
  });
}

}  // namespace racksim::sweep
