// The last stage of a step: its timed operators on a timeline.
#pragma once

#include <span>

#include "models/engine/execution/step_cost.hpp"
#include "models/hardware/power_spec.hpp"

namespace racksim {

/// On healthy devices and free links.
struct TimedOp {
  Work time;
  Burst burst;  ///< The part of `time` that is on the links of `channel`.
  std::size_t channel = 0;
  bool overlaps = false;  ///< Communication that runs beside the kernels of another micro-batch.
};

struct TimedStep {
  std::span<const TimedOp> ops;
  PerToken<KernelTicks> per_token;
  Duration beside_devices;           ///< The host's work while the devices run, such as launching kernels.
  double arithmetic_s = 0;           ///< Of its kernels, at the peak rate.
  const PowerSpec* power = nullptr;  ///< Null if no limit sets the clock.
};

/// Operators run one after another, at the clock that the power limit allows, but for those that overlap.
/// `StepCost::exposed` then adds only what the step waits for, so that its causes sum to its length.
StepCost compose(const TimedStep& step);

}  // namespace racksim
