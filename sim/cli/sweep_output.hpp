// What `sweep` and `merge` do with a sweep's results.
#pragma once

#include <string>

#include "sim/cli/command.hpp"
#include "sim/study/sweep.hpp"

namespace racksim {

/// `for_merging` adds the `shard` table.
void write_sweep(const std::string& path, const SweepResult& sweep, bool for_merging);

ExitStatus print_sweep(const Arguments& arguments, const SweepResult& sweep);

}  // namespace racksim
