// Where a summary keeps each percentile.
#pragma once

#include <cstddef>

#include "sim/run/result.hpp"

namespace racksim {

inline constexpr std::size_t p50_index = 0;
inline constexpr std::size_t p95_index = 1;
inline constexpr std::size_t p99_index = 2;
static_assert(reported_percentiles[p50_index].name == "p50" &&
              reported_percentiles[p95_index].name == "p95" && reported_percentiles[p99_index].name == "p99");

}  // namespace racksim
