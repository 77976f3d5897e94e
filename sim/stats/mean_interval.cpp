#include "sim/stats/mean_interval.hpp"

#include <cmath>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>

namespace racksim {

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / real(values.size());
}

double variance_of(std::span<const double> values) {
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares / (real(values.size()) - 1);
}

double student_t(double share, double degrees_of_freedom) {
  return boost::math::quantile(boost::math::students_t{degrees_of_freedom}, (1 + share) / 2);
}

std::optional<Interval> mean_interval(std::span<const double> values) {
  if (values.size() < 2) return std::nullopt;
  const auto count = real(values.size());
  const double mean = mean_of(values);
  const double margin = student_t(0.95, count - 1) * std::sqrt(variance_of(values) / count);
  return Interval{mean - margin, mean + margin};
}

}  // namespace racksim
