// How one run stands against all its SLOs.
#pragma once

#include <cmath>
#include <string>

#include "sim/run/result.hpp"

namespace racksim {

struct SloVerdict {
  double ratio = 0;     ///< The worst value over its limit.
  std::string binding;  ///< Whose it is, such as `users.ttft.p99` or `users.overloaded`.
  double ttft_ratio = 0;
  double itl_ratio = 0;   ///< Of the TPOT and ITL objectives.
  double loss_ratio = 0;  ///< The worst `WorkloadSummary::loss_ratio`.

  [[nodiscard]] bool meets() const { return ratio <= 1; }
};

/// An overloaded workload counts as `overload_ratio`, which decides whether it or a missed objective binds.
SloVerdict slo_verdict(const RunResult& result, double overload_ratio = HUGE_VAL);

/// `met`, `MISSED` or `none`.
inline std::string verdict_cell(const WorkloadSummary& workload) {
  if (!workload.slo_met) return "none";
  return *workload.slo_met ? "met" : "MISSED";
}

}  // namespace racksim
