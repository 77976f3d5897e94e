// The requests and sessions that an SLO is judged on: a whole run's, or one window's.
#pragma once

#include <array>
#include <vector>

#include "models/engine/request.hpp"
#include "models/workload/sessions.hpp"
#include "sim/run/result.hpp"

namespace racksim {

struct SloSample {
  std::int64_t offered = 0;
  std::array<std::int64_t, outcome_names.size()> outcomes{};
  SessionSummary sessions;                ///< Its counts of endings alone.
  std::vector<double> unfinished_ages_s;  ///< Of sessions that the end of the run hides.
  std::array<Series, metric_names.size()> series;

  Series& of(Metric metric) { return series.at(static_cast<std::size_t>(metric)); }
  [[nodiscard]] const Series& of(Metric metric) const { return series.at(static_cast<std::size_t>(metric)); }
  [[nodiscard]] std::int64_t count(Outcome outcome) const {
    return outcomes.at(static_cast<std::size_t>(outcome));
  }
  [[nodiscard]] bool all_ended() const;

  void add_gaps(const TokenGaps& gaps) {
    const auto weight = static_cast<std::uint64_t>(gaps.sequences);
    if (gaps.count == 1) {
      of(Metric::itl).add(gaps.first.seconds(), weight);
    } else {
      of(Metric::itl)
          .add_ramp(gaps.first.seconds(), gaps.growth.seconds(), static_cast<std::uint64_t>(gaps.count),
                    weight);
    }
  }
  void add_session(EndedSession::Ending ending, double seconds);

  /// Those that did not complete sit above every sample, as infinitely slow, unless the SLO excuses them.
  [[nodiscard]] ObjectiveVerdict judge(const Objective& objective, const Slo& slo) const;
};

}  // namespace racksim
