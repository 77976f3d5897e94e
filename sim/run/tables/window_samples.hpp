// Readings at 0, 1, 2, ... windows, where the window may widen by a whole factor after any of them.
#pragma once

#include <utility>
#include <vector>

#include "sim/core/time.hpp"

namespace racksim {

template <class Sample>
class WindowSamples {
 public:
  void add(Sample sample, Duration window_from_now) {
    samples_.push_back(std::move(sample));
    widen_to(window_from_now);
  }

  void widen_to(Duration window_from_now) {
    if (samples_.size() > 1 && window_from_now != window_) {
      const auto factor = static_cast<std::size_t>(window_from_now.ticks() / window_.ticks());
      const std::size_t kept = (samples_.size() - 1) / factor + 1;
      for (std::size_t i = 1; i < kept; ++i) samples_[i] = std::move(samples_[i * factor]);
      samples_.resize(kept);
    }
    window_ = window_from_now;
  }

  /// Ends the last window, which may be a short one.
  void close(Sample last, Instant end) {
    while (!samples_.empty() && start_of(samples_.size() - 1) >= end) samples_.pop_back();
    samples_.push_back(std::move(last));
    end_ = end;
  }

  [[nodiscard]] std::size_t windows() const { return samples_.size() - 1; }
  [[nodiscard]] Instant start_of(std::size_t window) const {
    return Instant{} + window_ * static_cast<std::int64_t>(window);
  }
  [[nodiscard]] Instant end_of(std::size_t window) const {
    return window + 1 == windows() ? end_ : start_of(window + 1);
  }
  /// At the start of that window.
  const Sample& operator[](std::size_t window) const { return samples_[window]; }

 private:
  Duration window_;
  Instant end_;
  std::vector<Sample> samples_;
};

}  // namespace racksim
