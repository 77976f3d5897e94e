// A window of one run in the Trace Event format, which Perfetto and chrome://tracing open: each replica's
// steps, the requests, transfers and faults as spans, and the time series as counters.
#pragma once

#include <string>
#include <vector>

#include "models/engine/execution/step_clock.hpp"
#include "sim/run/tables/table.hpp"

namespace racksim {

class Timeline final : public StepLog {
 public:
  /// `topology` must outlive the timeline.
  Timeline(const Topology& topology, Instant from, Instant to) : topology_{&topology}, from_{from}, to_{to} {}

  [[nodiscard]] Instant start() const { return from_; }

  /// Keeps the steps that overlap the window.
  void add(std::span<const NodeId> devices, const StepRun& step_run) override;

  /// With whatever in the run's tables overlaps the window.
  [[nodiscard]] std::string text(const std::vector<Table>& tables) const;

 private:
  struct Step {
    std::size_t track = 0;
    Instant start;
    Duration length;
    std::array<double, cause_count> seconds{};
  };

  const Topology* topology_;
  Instant from_;
  Instant to_;
  std::vector<std::vector<NodeId>> tracks_;
  std::vector<Step> steps_;
};

}  // namespace racksim
