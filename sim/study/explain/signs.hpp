// What the counters of the hardware show where and when the tail gathers.
#pragma once

#include <string>
#include <vector>

#include "sim/study/explain/tail.hpp"

namespace racksim::explain {

struct LinkSign {
  std::string name;
  const LinkSpec* spec = nullptr;  ///< One of the links that it stands for.
  double utilisation = 0;          ///< In the tail's window, or else over the run.
  double peak = 0;                 ///< In any row of the `links` table.
  bool at_replica = false;         ///< It ends on the replica where the tail gathers.
};

/// Every link that carried anything, the busiest first. The scenario must outlive them.
std::vector<LinkSign> link_signs(const Scenario& scenario, const RunResult& result, const Gathering& slow);

/// A device in the tail's window, or else over the run.
struct DeviceSign {
  std::string name;
  double throttled = 0;  ///< The share of the time.
  double power_w = 0;    ///< The mean.
  double die_c = 0;      ///< The highest.
  double hbm_c = 0;      ///< The highest.
  std::int64_t ecc_events = 0;
};

/// The devices that were throttled or had ECC events, the most throttled first.
std::vector<DeviceSign> device_signs(const Scenario& scenario, const RunResult& result,
                                     const Gathering& slow);

/// The occurrences of one fault that overlap a window.
struct FaultSign {
  std::string name;
  std::int64_t occurrences = 0;
  double start_s = 0;  ///< Of the first.
  double end_s = 0;    ///< Of the last.
  std::vector<std::string> places;
};

/// The faults that were active while the set was in the system; none if it gathers in no window.
std::vector<FaultSign> fault_signs(const RunResult& result, const Gathering& set);

}  // namespace racksim::explain
