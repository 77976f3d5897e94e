// The time for which one workload's load is on, which is what its rates are of. docs/measuring.md has the
// rules.
#pragma once

#include <optional>
#include <vector>

#include "models/serving/deployment.hpp"
#include "sim/run/lead_in.hpp"

namespace racksim {

struct Rates {
  std::optional<double> offered_per_s;
  double span_s = 0;  ///< The measured requests that completed, over this, are the throughput.
};

class LoadMeter {
 public:
  /// `scenario` is on the clock of the run. The arguments must outlive the meter.
  LoadMeter(const Scenario& scenario, std::size_t workload, const LeadIn::Workload& lead_in,
            const Deployment& target, bool stationary);

  /// When its load comes on, or the warm-up ends if that is later.
  [[nodiscard]] Instant start() const { return start_; }

  /// These two are for measured requests.
  void add_arrival(Instant now);
  void add_ending(const Request& request, const Ending& ending, Instant now);
  /// No more will arrive.
  void end_arrivals(Instant now, bool overloaded);

  /// Whether what is left is only a drain.
  [[nodiscard]] bool is_over() const { return over_; }
  /// `think_s` is a closed loop's mean pause.
  [[nodiscard]] Rates rates(double think_s) const;
  /// As a benchmark counts: from the end of the warm-up until `end`.
  [[nodiscard]] Rates whole_rates(Instant end) const;

 private:
  struct Sample {
    Instant at;
    std::int64_t ended = 0;
    std::int64_t completed = 0;
    std::int64_t running = 0;
    bool backlog = false;
  };

  [[nodiscard]] bool has_backlog(std::int64_t running) const;
  void take_sample(Instant now);
  [[nodiscard]] double arrival_span_s(double think_s) const;
  [[nodiscard]] SaturatedRate saturated_rate() const;

  const Scenario* scenario_;
  const SourceSpec* source_;
  const LeadIn::Workload* lead_in_;
  const Deployment* target_;
  Instant start_;
  bool stationary_;
  std::int64_t arrivals_ = 0;
  Instant first_arrival_;
  Instant last_arrival_;
  Instant last_start_;  ///< Of a request's service, had it done all its waiting at once.
  Instant last_end_;
  std::int64_t ended_ = 0;
  std::int64_t completed_ = 0;
  double latency_s_ = 0;  ///< Summed.
  std::vector<Sample> samples_;
  std::int64_t stride_ = 1;
  bool arrivals_over_ = false;
  bool stopped_by_clock_ = false;
  bool overloaded_ = false;
  bool brief_ = false;  ///< Its arrivals were over before many had been served.
  bool over_ = false;
};

}  // namespace racksim
