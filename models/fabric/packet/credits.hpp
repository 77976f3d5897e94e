// Bytes that a sender may have outstanding. Credits on their way back are collected only when they are
// needed, so their return is not an event.
#pragma once

#include <utility>

#include <boost/container/deque.hpp>

#include "sim/core/time.hpp"

namespace racksim {

class Credits {
 public:
  explicit Credits(double bytes = 0) : held_{bytes} {}

  /// Whether the sender holds that many now. If not, it is waiting.
  bool cover(double bytes, Instant now) {
    for (; !returns_.empty() && returns_.front().at <= now; returns_.pop_front())
      held_ += returns_.front().bytes;
    if (held_ >= bytes) return true;
    awaited_ = true;
    return false;
  }

  /// Negative to grant more.
  void spend(double bytes) { held_ -= bytes; }

  /// True if the sender has waited since the last return, and so must be woken. Returns keep their order.
  bool give_back(double bytes, Instant at) {
    returns_.push_back({at, bytes});
    return std::exchange(awaited_, false);
  }

  [[nodiscard]] Instant next_return() const {
    return returns_.empty() ? Instant::never() : returns_.front().at;
  }
  [[nodiscard]] bool exhausted(double bytes) const { return held_ < bytes && returns_.empty(); }

  [[nodiscard]] double held() const { return held_; }
  /// Those held and those on their way.
  [[nodiscard]] double unspent() const {
    double bytes = held_;
    for (const Return& each : returns_) bytes += each.bytes;
    return bytes;
  }

 private:
  struct Return {
    Instant at;
    double bytes = 0;
  };

  double held_;
  bool awaited_ = false;
  boost::container::deque<Return> returns_;
};

}  // namespace racksim
