// Whether a queue was still growing when arrivals stopped. A stable queue wanders by much less than the
// square root of the number of arrivals; an overloaded one rises through every quarter of the run by more.
#pragma once

#include <cstdint>
#include <vector>

namespace racksim {

class BacklogTrend {
 public:
  /// Counts an arrival, and says whether the backlog should be sampled for it.
  bool wants_sample() { return (++arrivals_ & (stride_ - 1)) == 0; }
  void sample(std::int64_t waiting);

  [[nodiscard]] bool growing() const;
  /// Whether at some time it was no longer than chance would make it.
  [[nodiscard]] bool emptied() const;

 private:
  std::int64_t arrivals_ = 0;
  std::int64_t stride_ = 1;  ///< A power of two.
  std::vector<double> samples_;
};

}  // namespace racksim
