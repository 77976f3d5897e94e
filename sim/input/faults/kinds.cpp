#include "sim/input/faults/kinds.hpp"

#include <cmath>

namespace racksim {

const std::vector<FaultKind>& fault_kinds() {
  static const std::vector<FaultKind> kinds{
      link_degrade_fault(), link_down_fault(),   link_flap_fault(), node_down_fault(),    drain_fault(),
      ecc_errors_fault(),   host_jitter_fault(), straggler_fault(), cooling_loss_fault(), power_cap_fault(),
  };
  return kinds;
}

Duration longest_likely(const Distribution& seconds) {
  constexpr double times_the_mean = 20;
  return Duration::from_seconds(std::fmin(times_the_mean * seconds.rough_mean(), horizon_seconds / 2));
}

}  // namespace racksim
