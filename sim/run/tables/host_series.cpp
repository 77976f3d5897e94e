#include "sim/run/tables/host_series.hpp"

#include <algorithm>
#include <ranges>

namespace racksim {

std::vector<HostSeries::Reading> HostSeries::read() const {
  return mapped(rack_->hosts | std::views::values,
                [](const HostCpu& cpu) { return Reading{cpu.busy_seconds(), cpu.waiting()}; });
}

Table HostSeries::table() && {
  samples_.close(read(), scenario_->from_zero(rack_->events.now()));
  Table table{"hosts",
              {{"host", "text", Labels{mapped(scenario_->topology.nodes, &NodeSpec::name)}},
               {"start_s", "s"},
               {"end_s", "s"},
               {"utilisation", "1"},
               {"queue_depth", "requests", Counts{}}}};
  std::size_t next = 0;
  for (const auto& [node, cpu] : rack_->hosts) {
    const std::size_t host = next++;
    if (cpu.busy_seconds() == 0) continue;
    for (std::size_t window = 0; window < samples_.windows(); ++window) {
      const double start_s = samples_.start_of(window).seconds();
      const double end_s = samples_.end_of(window).seconds();
      // A job counts in the window in which it ends.
      const double busy_s = samples_[window + 1][host].busy_s - samples_[window][host].busy_s;
      table.add_row(node, start_s, end_s, std::min(1.0, busy_s / (end_s - start_s)),
                    samples_[window + 1][host].waiting);
    }
  }
  return table;
}

}  // namespace racksim
