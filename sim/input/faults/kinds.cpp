#include "sim/input/faults/kinds.hpp"

namespace racksim {

const std::vector<FaultKind>& fault_kinds() {
  static const std::vector<FaultKind> kinds{
      link_degrade_fault(), link_down_fault(),   link_flap_fault(), node_down_fault(),    drain_fault(),
      ecc_errors_fault(),   host_jitter_fault(), straggler_fault(), cooling_loss_fault(), power_cap_fault(),
  };
  return kinds;
}

}  // namespace racksim
