// A backlog's bytes while no rate changes. It grows by its surplus, which may be negative, but it never holds
// more than its buffer, nor more than its transfers have left.
#pragma once

#include <algorithm>
#include <array>

namespace racksim {

struct Course {
  double start = 0;  ///< At most `room`.
  double surplus = 0;
  double room = 0;
  double left = 0;
  double rate = 0;  ///< At which `left` falls; positive.

  [[nodiscard]] double at(double time_s) const {
    return std::max(0.0, std::min({start + surplus * time_s, room, left - rate * time_s}));
  }

  [[nodiscard]] double byte_seconds(double elapsed_s) const {
    // Nearly always it has more left than it holds, and so is straight until it is full or empty.
    if (const double end = std::clamp(start + surplus * elapsed_s, 0.0, room);
        left - rate * elapsed_s > std::max(start, end)) {
      if (end == start) return start * elapsed_s;
      const double changing_s = end > 0 && end < room ? elapsed_s : (end - start) / surplus;
      return (start + end) / 2 * changing_s + end * (elapsed_s - changing_s);
    }
    // It is straight between the times at which two of its bounds cross, or one reaches zero.
    const auto when = [&](double gap, double speed) {
      return speed == 0 ? 0 : std::clamp(gap / speed, 0.0, elapsed_s);
    };
    std::array corners{when(room - start, surplus), when(-start, surplus), when(left - start, surplus + rate),
                       when(left - room, rate),     when(left, rate),      elapsed_s};
    std::ranges::sort(corners);
    double area = 0;
    double from_s = 0;
    for (const double to_s : corners) {
      if (to_s > from_s) area += (at(from_s) + at(to_s)) / 2 * (to_s - from_s);
      from_s = to_s;
    }
    return area;
  }

  [[nodiscard]] double time_at_least(double bytes, double elapsed_s) const {
    if (bytes > room || (bytes > start && surplus <= 0)) return 0;
    const double from_s = bytes > start ? (bytes - start) / surplus : 0;
    double to_s = std::min(elapsed_s, (left - bytes) / rate);
    if (surplus < 0) to_s = std::min(to_s, (bytes - start) / surplus);
    return std::max(0.0, to_s - from_s);
  }
};

}  // namespace racksim
