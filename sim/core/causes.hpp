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
  void add(Cause cause, Duration time) { ticks_[index(cause)] += time.ticks(); }

  [[nodiscard]] Duration total() const {
    // Parts under 2^59 ticks, which is six days, cannot overflow, and need no check one by one.
    constexpr unsigned safe_bits = 59;
    std::uint64_t quick_sum = 0;
    std::uint64_t bits = 0;
#pragma GCC unroll 12
    for (const std::int64_t part : ticks_) {
      quick_sum += static_cast<std::uint64_t>(part);
      bits |= static_cast<std::uint64_t>(part);
    }
    if (bits >> safe_bits == 0) [[likely]]
      return Duration::from_ticks(static_cast<std::int64_t>(quick_sum));
    Duration sum;
    for (const std::int64_t part : ticks_) sum += Duration::from_ticks(part);
    return sum;
  }

  [[nodiscard]] std::array<double, cause_count> seconds() const {
    std::array<double, cause_count> parts{};
#pragma GCC unroll 12
    for (std::size_t i = 0; i < cause_count; ++i) parts[i] = real(ticks_[i]) * (1 / ticks_per_second);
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
  friend Causes operator*(Causes a, std::int64_t times) {
#pragma GCC unroll 12
    for (std::int64_t& part : a.ticks_) part *= times;
    return a;
  }
  friend bool operator==(const Causes&, const Causes&) = default;

 private:
  static constexpr std::size_t index(Cause cause) { return static_cast<std::size_t>(cause); }
  std::array<std::int64_t, cause_count + cause_count % 2> ticks_{};  ///< Even, so that it is added in pairs.
};

}  // namespace racksim
