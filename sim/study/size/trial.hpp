// A layout that has been simulated, on one seed or on more.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "sim/run/result.hpp"
#include "sim/study/size/layout.hpp"
#include "sim/study/size/question.hpp"

namespace racksim::sizing {

/// How one run stands against the SLOs.
struct Standing {
  double ratio = 0;  ///< The worst value over its limit; infinite if a workload is overloaded.
  std::string binding;
  double first_token_ratio = 0;  ///< Of the TTFT objectives alone.
  double later_token_ratio = 0;  ///< Of the TPOT and ITL objectives alone.
};

Standing standing_of(const RunResult& result);

struct Trial {
  Layout layout;
  std::string system;
  std::int64_t copies = 1;
  std::int64_t devices = 0;
  std::vector<Change> changes;          ///< What makes this layout of the scenario.
  RunResult result;                     ///< On the scenario's seed.
  std::vector<Standing> standings;      ///< On that seed and those after it.
  std::optional<double> rough_load;     ///< Offered over rough capacity, in the fuller pool.
  std::vector<Standing> confirmations;  ///< Of longer runs on fresh seeds, if it was a winner on the others.

  [[nodiscard]] const Standing& worst() const;
  [[nodiscard]] bool meets() const { return worst().ratio <= 1; }
  [[nodiscard]] bool is_confirmed() const { return !confirmations.empty() && meets(); }
  /// NaN if it is not known.
  [[nodiscard]] double cost(Cost which) const;
};

/// By cost, then by devices, then by the worst ratio.
bool ranks_before(const Trial& one, const Trial& other, Cost cost);

/// Of trials in that order, those with a lower ratio than all before them and at most twice the devices of
/// the first that meets the SLOs.
std::vector<std::size_t> pareto_front(const std::vector<const Trial*>& ranked);

}  // namespace racksim::sizing
