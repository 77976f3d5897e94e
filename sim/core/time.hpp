// Simulated time in whole picoseconds, so that sums are exact and do not depend on when they are taken.
// The clock ends at the horizon, 100 days; arithmetic that would pass it is an error, never a wrap.
#pragma once

#include <compare>
#include <cstdint>

#include "sim/core/units.hpp"

namespace racksim {

inline constexpr double ticks_per_second = 1e12;
inline constexpr double horizon_seconds = 100 * 86400.0;

/// Throws an InputError that says the run would pass the horizon.
[[noreturn]] void pass_horizon();

class Duration {
 public:
  constexpr Duration() = default;
  static constexpr Duration from_ticks(std::int64_t ticks) { return Duration{ticks}; }

  /// Rounds a time of zero or more to the nearest tick.
  static Duration from_seconds(double seconds) {
    if (!(seconds <= horizon_seconds)) [[unlikely]]
      pass_horizon();
    return Duration{static_cast<std::int64_t>(seconds * ticks_per_second + 0.5)};  // NOLINT(*-roundings)
  }

  [[nodiscard]] constexpr std::int64_t ticks() const { return ticks_; }
  [[nodiscard]] constexpr double seconds() const { return real(ticks_) / ticks_per_second; }
  /// It saves a division, and may be wrong in the last bit.
  [[nodiscard]] constexpr double quick_seconds() const { return real(ticks_) * (1 / ticks_per_second); }

  friend Duration operator+(Duration a, Duration b) {
    std::int64_t sum = 0;
    if (__builtin_add_overflow(a.ticks_, b.ticks_, &sum)) [[unlikely]]
      pass_horizon();
    return Duration{sum};
  }
  friend Duration operator*(Duration a, std::int64_t times) {
    std::int64_t product = 0;
    if (__builtin_mul_overflow(a.ticks_, times, &product)) [[unlikely]]
      pass_horizon();
    return Duration{product};
  }
  friend constexpr Duration operator-(Duration a, Duration b) { return Duration{a.ticks_ - b.ticks_}; }
  Duration& operator+=(Duration other) { return *this = *this + other; }
  constexpr Duration& operator-=(Duration other) { return *this = *this - other; }
  friend constexpr auto operator<=>(Duration, Duration) = default;

  /// This duration times a factor of zero or more, to the nearest tick.
  [[nodiscard]] Duration scaled(double factor) const { return from_seconds(seconds() * factor); }

 private:
  constexpr explicit Duration(std::int64_t ticks) : ticks_{ticks} {}
  std::int64_t ticks_ = 0;
};

class Instant {
 public:
  constexpr Instant() = default;

  /// Later than anything that can happen.
  static constexpr Instant never() { return Instant{Duration::from_ticks(INT64_MAX)}; }

  /// A time beyond the horizon is never.
  static Instant from_seconds(double seconds) { return Instant{}.after_seconds(seconds); }
  [[nodiscard]] Instant after_seconds(double wait) const {
    return wait <= horizon_seconds ? after(Instant{Duration::from_seconds(wait)}) : never();
  }

  /// Where `at` falls on a clock that starts at this instant, to the tick.
  [[nodiscard]] Instant after(Instant at) const {
    constexpr auto horizon = static_cast<std::int64_t>(horizon_seconds * ticks_per_second);
    return at.ticks() <= horizon - ticks() ? Instant{Duration::from_ticks(ticks() + at.ticks())} : never();
  }

  [[nodiscard]] constexpr std::int64_t ticks() const { return since_start_.ticks(); }
  [[nodiscard]] constexpr double seconds() const { return since_start_.seconds(); }

  friend Instant operator+(Instant at, Duration wait) { return Instant{at.since_start_ + wait}; }
  friend constexpr Duration operator-(Instant a, Instant b) { return a.since_start_ - b.since_start_; }
  Instant& operator+=(Duration wait) { return *this = *this + wait; }
  friend constexpr auto operator<=>(Instant, Instant) = default;

 private:
  constexpr explicit Instant(Duration since_start) : since_start_{since_start} {}
  Duration since_start_;
};

}  // namespace racksim
