// The options with which `run` and `compare` go across the catalog's ranges.
#pragma once

#include <optional>

#include "sim/cli/command.hpp"
#include "sim/study/ranges.hpp"

namespace racksim {

namespace option {

inline constexpr Option draws{"draws", "N", "With --ranges, draw all the figures N times; by default 40."};

}  // namespace option

/// Nothing without `--ranges`.
std::optional<RangeOptions> range_options(const Arguments& arguments);

}  // namespace racksim
