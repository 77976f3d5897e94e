#pragma once

#include <optional>
#include <span>

#include "sim/stats/series.hpp"

namespace racksim {

double mean_of(std::span<const double> values);

/// The sample variance of two values or more.
double variance_of(std::span<const double> values);

/// The `t` within which, either side of zero, Student's distribution has this share.
double student_t(double share, double degrees_of_freedom);

/// Student's 95% interval on the mean of independent values; one value gives none.
std::optional<Interval> mean_interval(std::span<const double> values);

}  // namespace racksim
