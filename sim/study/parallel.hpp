#pragma once

#include <cstddef>
#include <functional>

namespace racksim {

/// Runs `task(index, report)` for every index on up to `jobs` threads (0: one for each core). A task may call
/// `report` with the share of itself that is done, and `on_progress` then hears, one call at a time, the
/// share of the whole. If tasks throw, no more are started and the exception of the lowest index is thrown
/// here.
using Progress = std::function<void(double)>;
void for_each_in_parallel(std::size_t count, std::size_t jobs,
                          const std::function<void(std::size_t, const Progress&)>& task,
                          const Progress& on_progress);

}  // namespace racksim
