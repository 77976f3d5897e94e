#include "sim/run/tables/host_series.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

std::vector<HostSeries::Reading> HostSeries::read() const {
  std::vector<Reading> readings;
  readings.reserve(rack_->hosts.size());
  for (const auto& [node, cpu] : rack_->hosts) readings.push_back({cpu.busy_seconds(), cpu.waiting()});
  return readings;
}

Table HostSeries::table() && {
  samples_.close(read(), scenario_->from_zero(rack_->events.now()));
  Labels names;
  std::vector<double> starts;
  std::vector<double> ends;
  std::vector<double> utilisations;
  std::vector<std::int64_t> queues;
  std::size_t next = 0;
  for (const auto& [node, cpu] : rack_->hosts) {
    const std::size_t host = next++;
    if (cpu.busy_seconds() == 0) continue;
    names.labels.push_back(scenario_->topology.nodes[node].name);
    for (std::size_t window = 0; window < samples_.windows(); ++window) {
      names.rows.push_back(static_cast<std::uint32_t>(names.labels.size() - 1));
      starts.push_back(samples_.start_of(window).seconds());
      ends.push_back(samples_.end_of(window).seconds());
      // A job counts in the window in which it ends.
      const double busy_s = samples_[window + 1][host].busy_s - samples_[window][host].busy_s;
      utilisations.push_back(std::min(1.0, busy_s / (ends.back() - starts.back())));
      queues.push_back(samples_[window + 1][host].waiting);
    }
  }
  Table table{"hosts"};
  table.add("host", "text", std::move(names));
  table.add("start_s", "s", std::move(starts));
  table.add("end_s", "s", std::move(ends));
  table.add("utilisation", "1", std::move(utilisations));
  table.add("queue_depth", "requests", std::move(queues));
  return table;
}

}  // namespace racksim
