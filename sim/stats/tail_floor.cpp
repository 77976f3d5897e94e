#include "sim/stats/tail_floor.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "sim/stats/log_histogram.hpp"

namespace racksim {

TailFloor::TailFloor(double fraction, std::uint64_t most_samples) {
  constexpr double most_watched = 1e6;  // Memory must not grow with the run.
  constexpr double for_interpolation = 2;
  const double in_tail = std::ceil((1 - fraction) * real(most_samples)) + for_interpolation;
  if (in_tail <= most_watched) in_tail_ = static_cast<std::size_t>(in_tail);
}

void TailFloor::add(double sample) {
  if (in_tail_ == 0) return;
  largest_.push_back(sample);
  if (largest_.size() < 2 * in_tail_) return;
  std::ranges::nth_element(largest_, largest_.begin() + static_cast<std::ptrdiff_t>(in_tail_) - 1,
                           std::greater{});
  largest_.resize(in_tail_);
  // A histogram takes a bucket's causes as a whole.
  value_ = LogHistogram::lower_edge(largest_.back());
}

}  // namespace racksim
