// The clock that a device holds in sustained steps, at its default power limit. Above idle, a step at the
// full clock would draw the memory-bound power while any kernel runs, plus `arithmetic` times the share of
// the peak rate that it uses. Kernels timed alone already run at `burst` times what the limit allows, so
//
//   clock = min(1, (burst x allowed / wanted) ^ (1 / clock_exponent))
//
// and compute-bound time stretches by its inverse. Left out: the controller's delay of some milliseconds.
#pragma once

#include <algorithm>
#include <cmath>

#include "models/hardware/power_spec.hpp"

namespace racksim {

/// Seconds of one step.
struct StepEffort {
  double length_s = 0;
  double compute_s = 0;
  double memory_s = 0;
  double arithmetic_s = 0;  ///< At the peak rate.
};

inline double sustained_clock(const PowerSpec& spec, const StepEffort& step) {
  const double wanted = (spec.memory_bound_w - spec.idle_w) * (step.compute_s + step.memory_s) +
                        spec.arithmetic_w * step.arithmetic_s;
  const double allowed = spec.burst * (spec.limit_w - spec.idle_w) * step.length_s;
  return wanted > allowed ? std::pow(allowed / wanted, 1 / spec.clock_exponent) : 1;
}

/// The memory-bound seconds that draw as much as compute-bound ones, for the arithmetic that they hide. They
/// may exceed `memory_s`: the limit holds for a step's mean, and decoding also reads its contexts.
inline double hidden_arithmetic_s(const PowerSpec& spec, const StepEffort& step) {
  const double headroom_w = spec.limit_w - spec.memory_bound_w;
  if (headroom_w <= 0) return 0;
  return std::max(0.0, spec.arithmetic_w * step.arithmetic_s / headroom_w - step.compute_s);
}

}  // namespace racksim
