#pragma once

#include "sim/input/values/map_reader.hpp"

namespace racksim {

/// A constant or a `{dist: ...}` map, whose sizes are in the parameter's dimension.
Distribution read_distribution(const Field& field, const Parameter& parameter);

const Family& distribution_family();

}  // namespace racksim
