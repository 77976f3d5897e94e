// An accelerator's draw: idle, plus what compute-bound and memory-bound kernels add while they run. At a
// share f of the clock, a compute-bound kernel runs at speed f and a memory-bound one at min(1, f /
// memory_clock). The HBM's energy for the work stays the same; the die's falls as max(f, 1/2)^(clock_exponent
// - 1). Leakage that grows with temperature, deep idle states and the effect of the data are left out.
#pragma once

#include "models/hardware/power_spec.hpp"

namespace racksim {

inline constexpr double lowest_clock = 0.1;

/// Watts above idle.
struct Draw {
  double die_w = 0;
  double hbm_w = 0;

  [[nodiscard]] double total_w() const { return die_w + hbm_w; }
  friend Draw operator+(Draw a, Draw b) { return {a.die_w + b.die_w, a.hbm_w + b.hbm_w}; }
  friend Draw operator*(Draw a, double times) { return {a.die_w * times, a.hbm_w * times}; }
};

/// How one kind of kernel runs.
struct KernelPace {
  double speed = 1;
  Draw at_full_speed;  ///< The joules of one healthy second of its work.

  [[nodiscard]] double watts() const { return at_full_speed.total_w() * speed; }
};

struct OperatingPoint {
  KernelPace compute;
  KernelPace memory;
};

/// Each kind of kernel at the highest clock that keeps the device within `cap_w`, or at the lowest clock.
OperatingPoint operating_point(const PowerSpec& spec, double cap_w);

/// The least cap that the device can hold.
double lowest_cap_w(const PowerSpec& spec);

}  // namespace racksim
