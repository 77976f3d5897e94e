// A trial run of a steady load, from empty, that finds how long it takes to settle or that it never does. It
// doubles its length until its second half shows one or the other. docs/measuring.md has the rules.
#pragma once

#include <vector>

#include "sim/input/scenario.hpp"

namespace racksim {

enum class Stability : std::uint8_t {
  unknown,
  settles,
  collapses,  ///< It settles, but chance then tips it into a backlog that feeds itself.
  overloaded,
};

/// Completions while a backlog lasts.
struct SaturatedRate {
  double completions = 0;
  double span_s = 0;
};

struct PilotFinding {
  struct Workload {
    Stability stability = Stability::unknown;
    SaturatedRate saturated;  ///< Of an overloaded one that has its deployment to itself.
    double in_flight = 0;     ///< These three are of its deployment.
    double kv_share = 0;
    double prefix_hit_share = 0;
  };

  std::vector<Workload> workloads;
  std::vector<bool> traffic_piles_up;
  /// The rest holds only if nothing is overloaded or piles up, since the pilot stops at the first that does.
  Duration settling;
  Duration longest_request;
  double work_per_s = 0;   ///< What a simulated second costs, in requests.
  bool cut_short = false;  ///< Its budget ran out before the scenario's time scales had passed.
  bool stuck = false;      ///< Faults leave requests that never end.
};

/// Every fault and source of traffic in `steady` must go on for ever, and every workload too or else be
/// silent.
PilotFinding run_pilot(const Scenario& steady);

}  // namespace racksim
