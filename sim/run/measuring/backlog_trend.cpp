#include "sim/run/measuring/backlog_trend.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/core/units.hpp"

namespace racksim {

void BacklogTrend::sample(std::int64_t waiting) {
  constexpr std::size_t most_samples = 256;
  samples_.push_back(real(waiting));
  if (samples_.size() < most_samples) return;
  for (std::size_t i = 0; i < most_samples / 2; ++i) samples_[i] = samples_[2 * i + 1];
  samples_.resize(most_samples / 2);
  stride_ *= 2;
}

bool BacklogTrend::growing() const {
  constexpr double least_rise = 10;
  const std::size_t each = samples_.size() / 4;
  if (each == 0) return false;
  std::array<double, 4> quarters{};
  for (std::size_t i = 0; i < 4 * each; ++i)
    quarters.at(i / each) += samples_[samples_.size() - 4 * each + i] / real(each);
  // The first quarter may still be filling the batches, so it need only be no higher than the second.
  const bool rises =
      quarters[0] <= quarters[1] + least_rise && quarters[1] < quarters[2] && quarters[2] < quarters[3];
  const double rise = quarters[3] - quarters[1];
  // A backlog that a lull has since more than half cleared was no overload.
  return rises && rise > std::max(least_rise, std::sqrt(real(arrivals_))) &&
         samples_.back() - quarters[1] > rise / 2;
}

bool BacklogTrend::emptied() const {
  return std::ranges::any_of(samples_, [&](double waiting) { return waiting <= std::sqrt(real(arrivals_)); });
}

}  // namespace racksim
