// Counts one workload's measured requests and sessions, and judges them against its SLO.
#pragma once

#include <array>

#include "sim/run/measuring/packed_gaps.hpp"
#include "sim/run/measuring/request_metrics.hpp"
#include "sim/run/measuring/slo_windows.hpp"

namespace racksim {

class WorkloadTally {
 public:
  /// `spec` must outlive the tally. Without `shortcuts` it keeps the causes of every request.
  WorkloadTally(const WorkloadSpec& spec, bool has_tokens, Instant zero, bool shortcuts);

  /// Before any gap is added. It saves memory where there are several workloads, and changes no figure.
  void pack_gaps(std::shared_ptr<PackedGaps::Steps> shared) { packed_gaps_.emplace(std::move(shared)); }

  /// Likewise. It saves time where one step is reported many times.
  void merge_equal_gaps() { merges_gaps_ = true; }

  [[nodiscard]] bool has_tokens() const { return counts_.has_tokens; }

  void add_arrival(Instant now) {
    ++all_.offered;
    if (windows_) windows_->add_arrival(now);
  }
  void add_completion(const Request& request, const RequestMetrics& metrics, bool good);
  void add_loss(const Request& request, const Ending& ending);
  /// Whether a completed request counts toward goodput.
  [[nodiscard]] bool is_good(const RequestMetrics& metrics) const;
  void add_gaps(const TokenGaps& gaps) {
    if (merges_gaps_) {
      merge_gaps(gaps);
    } else {
      count_gaps(gaps);
    }
  }
  void add_session(const EndedSession& session, Instant now);
  /// Once, at the end: those that are already past a limit miss it.
  void add_unfinished_sessions(const std::vector<double>& ages_s, Instant last_arrival);

  /// `span_s` is the time that completions are over, and `sending_s` the time that sessions' endings are
  /// over. It can be asked once, since it frees the samples.
  [[nodiscard]] WorkloadSummary summary(double span_s, double sending_s, bool with_intervals);

 private:
  void merge_gaps(const TokenGaps& gaps) {
    if (gaps.count == 1 && latest_gap_.first == gaps.first) {
      latest_gap_.sequences += gaps.sequences;
      return;
    }
    count_latest_gap();
    if (gaps.count == 1) {
      latest_gap_ = {gaps.first, {}, 1, gaps.sequences};
    } else {
      count_gaps(gaps);
    }
  }
  void count_latest_gap() {
    if (latest_gap_.sequences > 0) count_gaps(latest_gap_);
    latest_gap_.sequences = 0;
  }
  void count_gaps(const TokenGaps& gaps) {
    if (packed_gaps_) {
      add_packed(gaps);
    } else {
      all_.add_gaps(gaps);
    }
  }
  void add_packed(const TokenGaps& gaps);
  void unpack_gaps();
  void add_to_window(const Request& request, const RequestMetrics& metrics);
  [[nodiscard]] SessionSummary session_summary(double span_s) const;

  const WorkloadSpec* spec_;
  WorkloadSummary counts_;
  SloSample all_;
  bool merges_gaps_ = false;
  TokenGaps latest_gap_{.sequences = 0};   ///< Not yet counted.
  std::optional<PackedGaps> packed_gaps_;  ///< While set, it has the gaps in place of `all_`.
  std::optional<SloWindows> windows_;
  std::array<double, metric_names.size()>
      good_limit_s_{};  ///< Each metric's limit at its highest percentile.
  std::int64_t good_ = 0;
  std::int64_t input_tokens_ = 0;
  std::int64_t output_tokens_ = 0;
  std::int64_t good_sessions_ = 0;
  double sessions_paused_s_ = 0;  ///< Of those that completed.
};

}  // namespace racksim
