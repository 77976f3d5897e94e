// Runs the points of a scenario's sweep. They keep one order however many threads or machines ran them.
#pragma once

#include <string>

#include "sim/input/scenario_reader.hpp"
#include "sim/study/parallel.hpp"
#include "sim/study/sweep/journal.hpp"

namespace racksim {

/// Reads every point, so that a wrong path, key or unit is refused before one is run.
SweepHeader plan_sweep(const ScenarioFile& file, std::string version, Shard shard, std::size_t jobs);

/// Runs the shard's points that the journal lacks, and adds each as it finishes.
void complete_sweep(Journal& journal, const ScenarioFile& file, std::size_t jobs,
                    const Progress& on_progress);

}  // namespace racksim
