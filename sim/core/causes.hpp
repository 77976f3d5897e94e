// Time split by what it was spent on. The parts are whole ticks, so they sum exactly to the time they
// explain.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "sim/core/time.hpp"
#include "sim/core/units.hpp"

namespace racksim {

enum class Cause : std::uint8_t {
  queue,
  host,
  compute,
  memory,
  fabric,
  congestion,
  interference,
  kv_cache,
  throttle,
  fault,
  retry
};

inline constexpr std::array<std::string_view, 11> cause_names{
    "queue",        "host",     "compute",  "memory", "fabric", "congestion",
    "interference", "kv_cache", "throttle", "fault",  "retry"};
inline constexpr std::size_t cause_count = cause_names.size();

class Causes {
 public:
  [[nodiscard]] Duration operator[](Cause cause) const { return Duration::from_ticks(ticks_[index(cause)]); }
  [[nodiscard]] Duration total() const { return Duration::from_ticks(ticks_.back()); }
  void add(Cause cause, Duration time) {
    ticks_[index(cause)] += time.ticks();
    // It is time that has passed, or whose end the caller puts on the clock, which checks the horizon.
    static_cast<void>(__builtin_add_overflow(ticks_.back(), time.ticks(), &ticks_.back()));
  }

  [[nodiscard]] std::array<double, cause_count> seconds() const {
    std::array<double, cause_count> parts{};
#pragma GCC unroll 12
    for (std::size_t i = 0; i < cause_count; ++i) parts[i] = Duration::from_ticks(ticks_[i]).quick_seconds();
    return parts;
  }

  Causes& operator+=(const Causes& other) {
#pragma GCC unroll 12
    for (std::size_t i = 0; i < ticks_.size(); ++i) ticks_[i] += other.ticks_[i];
    return *this;
  }
  Causes& operator-=(const Causes& other) {
#pragma GCC unroll 12
    for (std::size_t i = 0; i < ticks_.size(); ++i) ticks_[i] -= other.ticks_[i];
    return *this;
  }
  friend Causes operator+(Causes a, const Causes& b) { return a += b; }
  friend Causes operator-(Causes a, const Causes& b) { return a -= b; }
  friend bool operator==(const Causes&, const Causes&) = default;

 private:
  static constexpr std::size_t index(Cause cause) { return static_cast<std::size_t>(cause); }
  std::array<std::int64_t, cause_count + 1> ticks_{};  ///< The parts, then their sum.
};

}  // namespace racksim
