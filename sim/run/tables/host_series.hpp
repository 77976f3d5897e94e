// The `hosts` table: each host that prepared a request, in the windows of the `links` table.
#pragma once

#include <vector>

#include "sim/run/rack.hpp"
#include "sim/run/tables/table.hpp"
#include "sim/run/tables/window_samples.hpp"

namespace racksim {

class HostSeries {
 public:
  /// The arguments must outlive the series.
  HostSeries(const Scenario& scenario, const Rack& rack) : scenario_{&scenario}, rack_{&rack} {}

  void sample(Duration window_from_now) { samples_.add(read(), window_from_now); }
  /// The last window ends now.
  Table table() &&;

 private:
  struct Reading {
    double busy_s = 0;
    std::int64_t waiting = 0;
  };

  [[nodiscard]] std::vector<Reading> read() const;

  const Scenario* scenario_;
  const Rack* rack_;
  WindowSamples<std::vector<Reading>> samples_;
};

}  // namespace racksim
