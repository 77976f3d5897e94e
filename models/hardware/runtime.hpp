// The kernel libraries and drivers that engines run on, on one architecture, and how they mature. Its figures
// are those of the day when it was last measured. At an age t since the launch, times go as
//
//   1 + gap x 2^(-t / half life)
//
// with one gap for kernels, one for fixed costs, and a further one for sparse attention.
// Left out: steps from one release to the next, and that a new model starts untuned on an old device.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "models/hardware/engine_spec.hpp"

namespace racksim {

using Date = std::chrono::sys_days;

struct Runtime {
  std::string name;
  std::optional<Date> launched;  ///< Without it, the software never changes.
  std::optional<Date> last_measured;
  double half_life_s = 1;
  double kernel_gap = 0;
  double overhead_gap = 0;
  double sparse_gap = 0;   ///< Further, for both kinds of cost in sparse attention, whose kernels come last.
  double kernel_time = 1;  ///< These three multiply all the times of their kind.
  double overhead_time = 1;
  double sparse_time = 1;
  KernelSpeeds speeds;
  FixedCosts fixed;           ///< Its `kernel_share` multiplies the engine's, and its times add to them.
  double launch_cost = 1;     ///< Multiplies the host's time to launch kernels.
  double eager_sparse_s = 0;  ///< These two add to the engine's.
  double collective_wait_s = 0;

  /// The share of the gaps that is left at that date.
  [[nodiscard]] double immaturity(Date date) const;
  [[nodiscard]] double latest_immaturity() const { return last_measured ? immaturity(*last_measured) : 0; }
};

/// The engine as it runs there, with so much immaturity left, on a host whose cores have that speed.
EngineSpec engine_on(EngineSpec engine, const Runtime& runtime, double immaturity, double core_speed);

}  // namespace racksim
