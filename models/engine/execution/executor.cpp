#include "models/engine/execution/executor.hpp"

#include "models/device/power/sustained_clock.hpp"

namespace racksim {

StepCost compose(const TimedStep& step) {
  StepCost cost{.beside_devices = step.beside_devices, .per_token = step.per_token};
  for (const TimedOp& op : step.ops) {
    if (op.overlaps) {
      cost.beside_kernels += op.time.total();
    } else {
      cost.fixed = cost.fixed + op.time;
    }
    Burst& burst = cost.bursts.at(op.channel);
    burst = {burst.moving_s + op.burst.moving_s, burst.crossings + op.burst.crossings,
             burst.loading_s + op.burst.loading_s};
  }
  if (step.power == nullptr) return cost;
  Work& work = cost.fixed;
  const Duration length = std::max({work.total(), work.host + cost.beside_devices, cost.beside_kernels});
  const StepEffort effort{length.seconds(), work.compute.seconds(), work.memory.seconds(), step.arithmetic_s};
  if (const double clock = sustained_clock(*step.power, effort); clock < 1)
    work.compute = work.compute.scaled(1 / clock);
  cost.hidden_arithmetic = Duration::from_seconds(hidden_arithmetic_s(*step.power, effort));
  return cost;
}

}  // namespace racksim
