#include "sim/stats/trend.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "sim/stats/mean_interval.hpp"

namespace racksim {
namespace {

std::vector<double> means_of(std::span<const double> sums, std::span<const double> counts) {
  std::vector<double> means;
  for (std::size_t block = 0; block < sums.size(); ++block) {
    if (counts[block] > 0) means.push_back(sums[block] / counts[block]);
  }
  return means;
}

}  // namespace

double Trend::mean() const {
  const std::vector<double> means = means_of(sums_, counts_);
  return means.empty() ? 0 : mean_of(means);
}

double Trend::lowest() const {
  const std::vector<double> means = means_of(sums_, counts_);
  return means.empty() ? 0 : std::ranges::min(means);
}

double Trend::spread() const {
  const std::vector<double> means = means_of(sums_, counts_);
  return means.size() < 2 ? 0 : std::sqrt(variance_of(means));
}

double Trend::drift() const {
  // Eight independent means give a line that explains so much of their variance once in 100 times.
  constexpr double clear_share = 0.7;
  const std::vector<double> means = means_of(sums_, counts_);
  if (means.size() < 3) return 0;
  const auto count = real(means.size());
  double covariance = 0;
  for (std::size_t block = 0; block < means.size(); ++block)
    covariance += (real(block) - (count - 1) / 2) * means[block] / (count - 1);
  const double slope = covariance / (count * (count + 1) / 12);
  return slope * covariance >= clear_share * variance_of(means) ? slope * count : 0;
}

}  // namespace racksim
