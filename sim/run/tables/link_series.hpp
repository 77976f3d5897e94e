// The `links` table: each link's counters, window by window. Unless the scenario sets the window, it widens
// as the run grows (1, 2, 10, 20, ... us), so that the table stays small whatever the run's length.
#pragma once

#include <vector>

#include "models/fabric/fabric.hpp"
#include "sim/input/scenario.hpp"
#include "sim/run/tables/table.hpp"
#include "sim/run/tables/window_samples.hpp"

namespace racksim {

class LinkSeries {
 public:
  /// The arguments must outlive the series.
  LinkSeries(const Scenario& scenario, const Fabric& fabric);

  /// When `sample` must next be called.
  [[nodiscard]] Instant next_time() const { return next_time_; }
  void sample();
  [[nodiscard]] Duration window() const { return window_; }

  /// Links that carried nothing are left out. The last window ends at `end`, counted from time zero.
  Table table(Instant end) &&;

 private:
  const Scenario* scenario_;
  const Fabric* fabric_;
  Duration window_;
  WindowSamples<std::vector<LinkCounters>> samples_;
  Instant next_time_;
  std::size_t widenings_ = 0;
};

}  // namespace racksim
