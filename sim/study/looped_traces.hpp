// A trace that ends before its queues have grown says nothing of the load that it stands for, so a verdict
// replays the measured rows round after round. Traces keep in step: a round is as long as the longest.
#pragma once

#include <optional>

#include "sim/input/scenario.hpp"

namespace racksim {

/// Not under `measure: whole`, nor a trace that waits for its `clients` or has all its rows at one instant.
bool has_trace_to_loop(const Scenario& scenario);

class LoopedTraces {
 public:
  /// Beside the traces goes whatever is on at `at` and never ends.
  LoopedTraces(Scenario scenario, Instant at);

  /// Zero if the measured rows take no time, and there is then nothing to loop.
  [[nodiscard]] double round_s() const { return round_s_; }
  /// Of all workloads that have a rate.
  [[nodiscard]] double requests_in_a_round() const;
  /// The rounds that are measured come after the scenario's warm-up.
  [[nodiscard]] Scenario for_rounds(double rounds) const;

 private:
  std::optional<Scenario> endless_;
  double round_s_ = 0;
};

}  // namespace racksim
