// Runs the points of a scenario's sweep. They keep one order however many threads or machines ran them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/input/scenario_reader.hpp"
#include "sim/study/parallel.hpp"
#include "sim/study/point_record.hpp"

namespace racksim {

/// Of `count` shards, the one numbered `number`, from 1, has every `count`th point.
struct Shard {
  std::size_t number = 1;
  std::size_t count = 1;

  [[nodiscard]] bool has(std::size_t point) const { return point % count == number - 1; }
  friend bool operator==(const Shard&, const Shard&) = default;
};

/// What a sweep is, apart from its results.
struct SweepHeader {
  std::string version;
  std::uint64_t fingerprint =
      0;  ///< Of every point's resolved scenario, and so of its traces and catalog values.
  std::size_t points = 0;
  Shard shard;
  std::vector<std::string> axes;
  std::uint64_t seed = 0;
  std::string scenario;
};

struct SweepResult {
  SweepHeader header;
  std::vector<PointRecord> records;
};

/// Reads every point, so that a wrong path, key or unit is refused before one is run.
SweepHeader plan_sweep(const ScenarioFile& file, std::string version, Shard shard, std::size_t jobs);

/// Runs the shard's points that `sweep` lacks, and leaves them all in order. `on_finished` hears of each new
/// one, a call at a time.
void complete_sweep(SweepResult& sweep, const ScenarioFile& file, std::size_t jobs,
                    const std::function<void(const PointRecord&)>& on_finished, const Progress& on_progress);

}  // namespace racksim
