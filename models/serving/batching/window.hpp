// Window batching: a batch starts when the device is free and the batch is full, or its oldest request has
// waited the window.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "models/serving/request.hpp"

namespace racksim {

class WindowBatcher {
 public:
  WindowBatcher(std::int64_t max_batch, Duration window)
      : max_batch_{static_cast<std::size_t>(max_batch)}, window_{window} {}

  void add(Request& request) { waiting_.push_back(&request); }
  [[nodiscard]] bool empty() const { return waiting_.empty(); }
  [[nodiscard]] bool full() const { return waiting_.size() >= max_batch_; }

  /// When the oldest request's window closes. The queue must not be empty.
  [[nodiscard]] Instant deadline() const { return waiting_.front()->queued + window_; }

  void take_batch(std::vector<Request*>& batch) {
    while (!waiting_.empty() && batch.size() < max_batch_) {
      batch.push_back(waiting_.front());
      waiting_.pop_front();
    }
  }

 private:
  std::size_t max_batch_;
  Duration window_;
  std::deque<Request*> waiting_;
};

}  // namespace racksim
