// Runs every point of a scenario's sweep. The points keep one order however many threads ran them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/input/scenario_reader.hpp"
#include "sim/run/result.hpp"
#include "sim/study/parallel.hpp"

namespace racksim {

struct PointResult {
  SweepPoint point;
  std::optional<RunResult> result;
  std::string error;  ///< Why its layout does not fit, if it has no result.
};

/// Any point with a wrong path, key or unit is refused before one is run.
std::vector<PointResult> run_sweep(const ScenarioFile& file, std::size_t jobs, const Progress& on_progress);

}  // namespace racksim
