// The `faults` table: a row for each occurrence of a fault on each node or link.
#pragma once

#include "models/faults/fault_log.hpp"
#include "sim/input/scenario.hpp"
#include "sim/run/tables/table.hpp"

namespace racksim {

/// An occurrence that was not over by `run_end` ends there.
Table fault_table(const Scenario& scenario, const FaultLog& log, Instant run_end);

}  // namespace racksim
