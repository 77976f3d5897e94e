// Window batching: a batch starts when the device is free and the batch is full, or its oldest request has
// waited the window. An adaptive window moves, after every 100 requests, by half of what their p95 is off its
// target; so batches are as large as the target allows.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "sim/core/time.hpp"

namespace racksim {

class BatchWindow {
 public:
  BatchWindow(Duration window, std::optional<Duration> target) : window_{window}, target_{target} {}

  [[nodiscard]] Duration length() const { return window_; }

  void observe(Duration latency) {
    constexpr std::size_t sample = 100;
    if (!target_) return;
    latencies_.push_back(latency);
    if (latencies_.size() < sample) return;
    const auto p95 = latencies_.begin() + sample * 95 / 100;
    std::ranges::nth_element(latencies_, p95);
    window_ = std::clamp(window_ + Duration::from_ticks((*target_ - *p95).ticks() / 2), Duration{}, *target_);
    latencies_.clear();
  }

 private:
  Duration window_;
  std::optional<Duration> target_;
  std::vector<Duration> latencies_;
};

}  // namespace racksim
