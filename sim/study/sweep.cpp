#include "sim/study/sweep.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "sim/core/hash.hpp"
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

PointResult run_point(const ScenarioFile& file, std::size_t index, const Progress& report) {
  PointResult each{file.sweep().point(index)};
  try {
    each.result = simulate(file.read(each.point), {.on_progress = report});
  } catch (const LayoutError& error) {
    each.error = error.without_file();
  }
  return each;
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

void complete_sweep(SweepResult& sweep, const ScenarioFile& file, std::size_t jobs,
                    const std::function<void(const PointRecord&)>& on_finished, const Progress& on_progress) {
  std::vector<bool> done(sweep.header.points);
  for (const PointRecord& record : sweep.records) done.at(record.point) = true;
  std::vector<std::size_t> left;
  for (std::size_t point = 0; point < done.size(); ++point) {
    if (!done[point] && sweep.header.shard.has(point)) left.push_back(point);
  }
  std::mutex mutex;
  for_each_in_parallel(
      left.size(), jobs,
      [&](std::size_t index, const Progress& report) {
        PointRecord record = record_of(left[index], run_point(file, left[index], report));
        const std::scoped_lock lock{mutex};
        on_finished(sweep.records.emplace_back(std::move(record)));
      },
      on_progress);
  std::ranges::sort(sweep.records, {}, &PointRecord::point);
}

}  // namespace racksim
