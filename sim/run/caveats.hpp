// What a reader must know before trusting a run's figures.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/run/backlog_trend.hpp"
#include "sim/run/result.hpp"

namespace racksim {

class Faults;

/// How one workload's arrivals found its deployment.
struct ArrivalHistory {
  std::int64_t arrivals = 0;
  Instant last;
  BacklogTrend not_running;
  BacklogTrend in_flight;
  std::int64_t unanswered = 0;  ///< Of its own requests.
  BacklogTrend own;
  std::int64_t longest_prompt = 0;
};

class Caveats {
 public:
  /// `piling_up` has an entry for each traffic source. The arguments must outlive this.
  Caveats(const Scenario& scenario, std::span<const ArrivalHistory> histories, std::vector<bool> piling_up);

  [[nodiscard]] bool overloaded(std::size_t workload) const {
    return grows(workload, &ArrivalHistory::not_running);
  }
  /// Why this run cannot give the workload's confidence intervals; empty if it can.
  [[nodiscard]] std::string why_unsteady(std::size_t workload) const;

  void add_warnings(RunResult& result, const Faults& faults) const;

 private:
  [[nodiscard]] bool grows(std::size_t workload, BacklogTrend ArrivalHistory::* trend) const;
  [[nodiscard]] bool stops_early(std::size_t workload) const;
  [[nodiscard]] std::vector<std::string> problems_of(std::size_t workload,
                                                     const WorkloadSummary& summary) const;

  const Scenario* scenario_;
  std::span<const ArrivalHistory> histories_;
  std::vector<bool> piling_up_;
};

}  // namespace racksim
