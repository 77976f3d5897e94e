#include "sim/stats/mean_interval.hpp"

#include <cmath>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>

namespace racksim {

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::optional<Interval> mean_interval(std::span<const double> values) {
  if (values.size() < 2) return std::nullopt;
  const auto count = static_cast<double>(values.size());
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double margin = boost::math::quantile(boost::math::students_t{count - 1}, 0.975) *
                        std::sqrt(squares / (count - 1) / count);
  return Interval{mean - margin, mean + margin};
}

}  // namespace racksim
