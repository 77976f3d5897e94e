#pragma once

#include "sim/core/time.hpp"
#include "sim/run/tables/table.hpp"

namespace racksim {

/// The `windows` table, from the `requests` table: for each workload and window, what became of the requests
/// that arrived in it. The last window ends at `end`.
Table window_table(const Table& requests, Duration window, Instant end);

}  // namespace racksim
