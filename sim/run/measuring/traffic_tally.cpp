#include "sim/run/measuring/traffic_tally.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {

TrafficTally::TrafficTally(const Scenario& scenario, bool keep_rows)
    : scenario_{&scenario},
      keep_rows_{keep_rows},
      durations_(scenario.traffic.size()),
      bytes_(scenario.traffic.size()),
      in_lead_in_(scenario.traffic.size()) {}

void TrafficTally::add(std::size_t source, const FlowRecord& flow) {
  if (flow.start < scenario_->zero) {
    ++in_lead_in_[source];
    return;
  }
  if (keep_rows_) rows_.emplace_back(source, flow);
  if (flow.finish == Instant::never()) return;
  // A stream is one flow for the whole run, so it cannot be left out with the warm-up.
  const bool stream = std::holds_alternative<RateStreams>(scenario_->traffic[source].pattern);
  if (flow.start < scenario_->warmup_end && !stream) return;
  durations_[source].add((flow.finish - flow.start).seconds(), 1);
  bytes_[source] += flow.bytes;
}

std::vector<TrafficSummary> TrafficTally::summaries() const {
  std::vector<TrafficSummary> summaries;
  summaries.reserve(durations_.size());
  for (std::size_t source = 0; source < durations_.size(); ++source) {
    summaries.push_back({scenario_->traffic[source].name,
                         static_cast<std::int64_t>(durations_[source].count()), bytes_[source],
                         summarise(durations_[source]),
                         std::holds_alternative<Training>(scenario_->traffic[source].pattern)});
  }
  return summaries;
}

Table TrafficTally::table() && {
  std::ranges::sort(rows_, {}, [](const auto& row) { return std::pair{row.first, row.second.number}; });
  const Labels nodes{mapped(scenario_->topology.nodes, &NodeSpec::name)};
  Table table{"flows",
              {{"id", "text", Texts{}},
               {"traffic", "text", Labels{mapped(scenario_->traffic, &TrafficSpec::name)}},
               {"src", "text", nodes},
               {"dst", "text", nodes},
               {"bytes", "B"},
               {"start_s", "s"},
               {"finish_s", "s"}}};
  for (const auto& [source, flow] : rows_) {
    const auto* list = std::get_if<ListedFlows>(&scenario_->traffic[source].pattern);
    const std::string id = list != nullptr ? (*list)[static_cast<std::size_t>(flow.number)].id
                                           : std::to_string(flow.number - in_lead_in_[source]);
    table.add_row(id, static_cast<std::uint32_t>(source), flow.ends.first, flow.ends.second, flow.bytes.value,
                  scenario_->from_zero(flow.start).seconds(),
                  flow.finish == Instant::never() ? NAN : scenario_->from_zero(flow.finish).seconds());
  }
  return table;
}

}  // namespace racksim
