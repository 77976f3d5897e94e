// Sums up the background traffic, and keeps the rows of the `flows` table if asked to.
#pragma once

#include <utility>
#include <vector>

#include "models/traffic/background_load.hpp"
#include "sim/run/result.hpp"

namespace racksim {

class TrafficTally {
 public:
  /// `scenario` must outlive the tally.
  TrafficTally(const Scenario& scenario, bool keep_rows);

  /// A flow that finishes never has a row, but is in no figure.
  void add(std::size_t source, const FlowRecord& flow);

  [[nodiscard]] std::vector<TrafficSummary> summaries() const;
  Table table() &&;

 private:
  const Scenario* scenario_;
  bool keep_rows_;
  std::vector<Series> durations_;
  std::vector<Bytes> bytes_;
  std::vector<std::int64_t> in_lead_in_;  ///< Steps that a training job began before time zero.
  std::vector<std::pair<std::size_t, FlowRecord>> rows_;
};

}  // namespace racksim
