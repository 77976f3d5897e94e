// Counts one workload's measured requests, and judges them against its SLO.
#pragma once

#include <array>

#include "sim/run/measuring/request_metrics.hpp"
#include "sim/run/result.hpp"

namespace racksim {

class WorkloadTally {
 public:
  /// `spec` must outlive the tally. Without `shortcuts` it keeps the causes of every request.
  WorkloadTally(const WorkloadSpec& spec, bool has_tokens, bool shortcuts);

  [[nodiscard]] bool has_tokens() const { return counts_.has_tokens; }

  void add_arrival() { ++counts_.offered; }
  void add_completion(const Request& request, const RequestMetrics& metrics);
  void add_loss(const Request& request, const Ending& ending);
  /// Whether a completed request counts toward goodput.
  [[nodiscard]] bool is_good(const RequestMetrics& metrics) const;
  void add_gaps(const TokenGaps& gaps);

  /// `span_s` is the time that completions are over.
  [[nodiscard]] WorkloadSummary summary(double span_s, bool with_intervals) const;

 private:
  Series& series(Metric metric) { return series_.at(static_cast<std::size_t>(metric)); }
  [[nodiscard]] ObjectiveVerdict judge(const Objective& objective) const;

  const WorkloadSpec* spec_;
  WorkloadSummary counts_;
  std::array<Series, metric_names.size()> series_;
  std::array<double, metric_names.size()>
      good_limit_s_{};  ///< Each metric's limit at its highest percentile.
  std::int64_t good_ = 0;
  std::int64_t output_tokens_ = 0;
};

}  // namespace racksim
