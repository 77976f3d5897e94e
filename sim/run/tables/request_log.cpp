#include "sim/run/tables/request_log.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace racksim {

RequestLog::RequestLog(const Scenario& scenario)
    : scenario_{&scenario}, outcome_{{outcome_names.begin(), outcome_names.end()}}, reason_{{""}} {
  for (const WorkloadSpec& workload : scenario.workloads) workload_.labels.push_back(workload.source.name);
}

void RequestLog::add(const Request& request, const Ending& ending, const RequestMetrics& metrics, bool good) {
  const auto row = static_cast<std::size_t>(request.ticket.row);
  if (row >= arrival_.size()) resize(row + 1);
  auto reason = std::ranges::find(reason_.labels, ending.reason);
  if (reason == reason_.labels.end()) reason = reason_.labels.emplace(reason, ending.reason);
  reason_.rows[row] = static_cast<std::uint32_t>(reason - reason_.labels.begin());
  workload_.rows[row] = request.ticket.workload;
  outcome_.rows[row] = static_cast<std::uint32_t>(ending.outcome);
  warmup_[row] = request.ticket.measured ? 0 : 1;
  input_tokens_[row] = request.shape.input_tokens;
  output_tokens_[row] = request.shape.output_tokens;
  replica_[row] = request.replica == Request::no_replica ? -1 : std::int64_t{request.replica};
  preemptions_[row] = request.preemptions;
  attempts_[row] = request.attempts;
  cached_tokens_[row] = request.cached_tokens;
  good_[row] = good ? 1 : 0;
  arrival_[row] = scenario_->from_zero(request.arrival).seconds();
  latency_[row] = metrics.latency;
  ttft_[row] = metrics.ttft;
  tpot_[row] = metrics.tpot;
  longest_gap_[row] = metrics.longest_gap;
  for (std::size_t cause = 0; cause < cause_count; ++cause)
    causes_.at(cause)[row] = request.causes[static_cast<Cause>(cause)].seconds();
}

Table RequestLog::table() && {
  std::vector<std::int64_t> ids(arrival_.size());
  std::iota(ids.begin(), ids.end(), 0);
  Table table{"requests"};
  table.add("id", "1", std::move(ids));
  table.add("workload", "text", std::move(workload_));
  table.add("arrival_s", "s", std::move(arrival_));
  table.add("input_tokens", "tokens", std::move(input_tokens_));
  table.add("output_tokens", "tokens", std::move(output_tokens_));
  table.add("warmup", "1", std::move(warmup_));
  table.add("outcome", "text", std::move(outcome_));
  table.add("reason", "text", std::move(reason_));
  table.add("replica", "1", std::move(replica_));
  table.add("preemptions", "1", std::move(preemptions_));
  table.add("attempts", "1", std::move(attempts_));
  table.add("cached_tokens", "tokens", std::move(cached_tokens_));
  table.add("good", "1", std::move(good_));
  table.add("latency_s", "s", std::move(latency_));
  table.add("ttft_s", "s", std::move(ttft_));
  table.add("tpot_s", "s", std::move(tpot_));
  table.add("max_itl_s", "s", std::move(longest_gap_));
  for (std::size_t cause = 0; cause < cause_count; ++cause)
    table.add(std::string{cause_names.at(cause)} + "_s", "s", std::move(causes_.at(cause)));
  return table;
}

void RequestLog::resize(std::size_t rows) {
  for (Labels* column : {&workload_, &outcome_, &reason_}) column->rows.resize(rows);
  for (auto* column : {&warmup_, &input_tokens_, &output_tokens_, &replica_, &preemptions_, &attempts_,
                       &cached_tokens_, &good_})
    column->resize(rows);
  for (auto* column : {&arrival_, &latency_, &ttft_, &tpot_, &longest_gap_}) column->resize(rows);
  for (std::vector<double>& column : causes_) column.resize(rows);
}

}  // namespace racksim
