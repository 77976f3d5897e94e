// What a scenario says of how long it takes to settle, beyond what its requests show as they run.
#pragma once

#include "sim/input/scenario.hpp"

namespace racksim {

struct TimeScales {
  double load_s = 0;  ///< Until conversations and thinking clients offer their full load.
  /// Until replicas have started and rate limits have spent their credit.
  double service_s = 0;
  std::vector<double> requests_to_fill_cache;  ///< For each workload, with its shared prefixes.
};

TimeScales time_scales(const Scenario& scenario);

}  // namespace racksim
