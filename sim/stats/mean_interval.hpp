#pragma once

#include <optional>
#include <span>

#include "sim/stats/series.hpp"

namespace racksim {

double mean_of(std::span<const double> values);

/// Student's 95% interval on the mean of independent values; one value gives none.
std::optional<Interval> mean_interval(std::span<const double> values);

}  // namespace racksim
