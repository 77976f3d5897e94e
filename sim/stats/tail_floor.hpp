// A value below which a sample can never be in a series' tail, so that its causes need not be kept. Once as
// many samples have come as the tail of the longest possible series holds, anything below them all is out.
#pragma once

#include <cstdint>
#include <vector>

namespace racksim {

class TailFloor {
 public:
  /// Stays at zero.
  TailFloor() = default;
  /// For the samples at or above the quantile `fraction` of at most `most_samples`.
  TailFloor(double fraction, std::uint64_t most_samples);

  [[nodiscard]] double value() const { return value_; }
  /// Of a sample at or above the floor.
  void add(double sample);

 private:
  std::size_t in_tail_ = 0;
  std::vector<double> largest_;
  double value_ = 0;
};

}  // namespace racksim
