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
  std::vector<std::string> ids;
  Labels traffic;
  Labels from;
  std::vector<double> bytes;
  std::vector<double> starts;
  std::vector<double> finishes;
  for (const TrafficSpec& spec : scenario_->traffic) traffic.labels.push_back(spec.name);
  if (!rows_.empty()) {
    for (const NodeSpec& node : scenario_->topology.nodes) from.labels.push_back(node.name);
  }
  Labels to = from;
  for (const auto& [source, flow] : rows_) {
    const auto* list = std::get_if<ListedFlows>(&scenario_->traffic[source].pattern);
    ids.push_back(list != nullptr ? (*list)[static_cast<std::size_t>(flow.number)].id
                                  : std::to_string(flow.number - in_lead_in_[source]));
    traffic.rows.push_back(static_cast<std::uint32_t>(source));
    from.rows.push_back(flow.ends.first);
    to.rows.push_back(flow.ends.second);
    bytes.push_back(flow.bytes.value);
    starts.push_back(scenario_->from_zero(flow.start).seconds());
    finishes.push_back(flow.finish == Instant::never() ? NAN : scenario_->from_zero(flow.finish).seconds());
  }
  Table table{"flows"};
  table.add("id", "text", std::move(ids));
  table.add("traffic", "text", std::move(traffic));
  table.add("src", "text", std::move(from));
  table.add("dst", "text", std::move(to));
  table.add("bytes", "B", std::move(bytes));
  table.add("start_s", "s", std::move(starts));
  table.add("finish_s", "s", std::move(finishes));
  return table;
}

}  // namespace racksim
