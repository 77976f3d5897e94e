// Runs the points of a scenario's sweep. They keep one order however many threads or machines ran them.
#pragma once

#include <string>

#include "sim/study/experiment.hpp"
#include "sim/study/sweep/journal.hpp"

namespace racksim::sweep {

/// Reads every point, so that a wrong path, key or unit is refused before one is run.
SweepHeader plan_sweep(const ScenarioFile& file, std::string version, Shard shard,
                       const Experiment& experiment);

/// Runs the shard's points that the journal lacks, and adds each as it finishes.
void complete_sweep(Journal& journal, const ScenarioFile& file, Experiment experiment);

}  // namespace racksim::sweep
