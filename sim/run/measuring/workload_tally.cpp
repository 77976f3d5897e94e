#include "sim/run/measuring/workload_tally.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/workload/rough_load.hpp"

namespace racksim {
namespace {

constexpr double tail_fraction = 0.99;

CauseSeconds causes_per_token(const Request& request) {
  CauseSeconds per_token = (request.causes - request.first_token_causes).seconds();
  const double share = 1 / real(request.shape.output_tokens - 1);
  // The first token's trip to the host can be a little slower than the last one's.
  for (double& part : per_token) part = std::max(0.0, part * share);
  return per_token;
}

}  // namespace

WorkloadTally::WorkloadTally(const WorkloadSpec& spec, bool has_tokens, Instant zero, bool shortcuts)
    : spec_{&spec}, counts_{spec.source.name, has_tokens} {
  if (spec.slo.every) windows_.emplace(spec.slo, zero);
  good_limit_s_.fill(HUGE_VAL);
  std::vector<Objective> objectives = spec.slo.objectives;
  std::ranges::sort(objectives, {}, &Objective::fraction);
  for (const Objective& objective : objectives)
    good_limit_s_.at(static_cast<std::size_t>(objective.metric)) = objective.limit_s;
  if (!shortcuts || !spec.source.requests) return;
  for (const Metric metric : {Metric::latency, Metric::ttft, Metric::tpot})
    all_.of(metric).expect(static_cast<std::uint64_t>(*spec.source.requests), tail_fraction);
}

void WorkloadTally::add_completion(const Request& request, const RequestMetrics& metrics, bool good) {
  ++all_.outcomes[static_cast<std::size_t>(Outcome::completed)];
  input_tokens_ += request.shape.input_tokens;
  output_tokens_ += request.shape.output_tokens;
  for (const TokenGaps& gaps : request.sequence.gaps) add_gaps(gaps);
  all_.of(Metric::latency).add(metrics.latency, [&] { return request.causes.seconds(); });
  if (!std::isnan(metrics.ttft))
    all_.of(Metric::ttft).add(metrics.ttft, [&] { return request.first_token_causes.seconds(); });
  if (!std::isnan(metrics.tpot))
    all_.of(Metric::tpot).add(metrics.tpot, [&] { return causes_per_token(request); });
  good_ += good ? 1 : 0;
  counts_.attempts += request.attempts;
  counts_.deferred += request.deferred > Duration{} ? 1 : 0;
  if (windows_) add_to_window(request, metrics);
}

void WorkloadTally::add_packed(const TokenGaps& gaps) {
  packed_gaps_->add(gaps);
  if (packed_gaps_->outgrew_histogram()) unpack_gaps();
}

void WorkloadTally::unpack_gaps() {
  if (packed_gaps_) packed_gaps_->unpack([this](const TokenGaps& gaps) { all_.add_gaps(gaps); });
  packed_gaps_.reset();
}

bool WorkloadTally::is_good(const RequestMetrics& metrics) const {
  // A figure that the request lacks is NaN, and so over no limit.
  const auto over = [this](Metric metric, double figure) {
    return figure > good_limit_s_[static_cast<std::size_t>(metric)];
  };
  return !over(Metric::latency, metrics.latency) && !over(Metric::ttft, metrics.ttft) &&
         !over(Metric::tpot, metrics.tpot) && !over(Metric::itl, metrics.longest_gap);
}

void WorkloadTally::add_loss(const Request& request, const Ending& ending) {
  counts_.attempts += request.attempts;
  ++all_.outcomes.at(static_cast<std::size_t>(ending.outcome));
  counts_.deferred += request.deferred > Duration{} ? 1 : 0;
  if (windows_) ++windows_->window_of(request.arrival).outcomes.at(static_cast<std::size_t>(ending.outcome));
  auto reason = counts_.reasons.find(ending.reason);
  if (reason == counts_.reasons.end()) reason = counts_.reasons.emplace(ending.reason, 0).first;
  ++reason->second;
}

void WorkloadTally::add_to_window(const Request& request, const RequestMetrics& metrics) {
  SloSample& window = windows_->window_of(request.arrival);
  ++window.outcomes[static_cast<std::size_t>(Outcome::completed)];
  for (const TokenGaps& gaps : request.sequence.gaps) window.add_gaps(gaps);
  for (const auto& [metric, value] : {std::pair{Metric::latency, metrics.latency},
                                      {Metric::ttft, metrics.ttft},
                                      {Metric::tpot, metrics.tpot}}) {
    if (!std::isnan(value)) window.of(metric).add(value, 1);
  }
}

void WorkloadTally::add_session(const EndedSession& session, Instant now) {
  const double seconds = (now - session.start).seconds();
  all_.add_session(session.ending, seconds);
  if (windows_) windows_->window_of(session.last_arrival).add_session(session.ending, seconds);
  if (session.ending != EndedSession::Ending::completed) return;
  sessions_paused_s_ += session.paused.seconds();
  good_sessions_ += seconds <= good_limit_s_[static_cast<std::size_t>(Metric::session)] ? 1 : 0;
}

void WorkloadTally::add_unfinished_sessions(const std::vector<double>& ages_s, Instant last_arrival) {
  all_.unfinished_ages_s = ages_s;
  if (windows_ && !ages_s.empty()) windows_->window_of(last_arrival).unfinished_ages_s = ages_s;
}

SessionSummary WorkloadTally::session_summary(double span_s) const {
  SessionSummary sessions = all_.sessions;
  sessions.good = good_sessions_;
  if (span_s > 0) {
    sessions.completed_per_s = real(sessions.completed) / span_s;
    sessions.good_per_s = real(sessions.good) / span_s;
  }
  if (const double all_s = all_.of(Metric::session).mean().value_or(0) * real(sessions.completed); all_s > 0)
    sessions.served_share = std::clamp(1 - sessions_paused_s_ / all_s, 0.0, 1.0);
  return sessions;
}

WorkloadSummary WorkloadTally::summary(double span_s, double sending_s, bool with_intervals) {
  count_latest_gap();
  unpack_gaps();
  WorkloadSummary summary = counts_;
  summary.offered = all_.offered;
  summary.outcomes = all_.outcomes;
  ensure(all_.all_ended(), "every request ends exactly once");
  if (spec_->source.has_sessions()) summary.sessions = session_summary(sending_s);
  if (span_s > 0) {
    summary.throughput_per_s = real(summary.count(Outcome::completed)) / span_s;
    summary.goodput_per_s = real(good_) / span_s;
    if (has_tokens()) {
      summary.input_tokens_per_s = real(input_tokens_) / span_s;
      summary.output_tokens_per_s = real(output_tokens_) / span_s;
    }
  }
  const double latency_s = all_.of(Metric::latency).mean().value_or(0);
  const double swings_s = swing_s(spec_->source, latency_s);
  const double lifetime_s = std::max(latency_s, swings_s);
  constexpr double fewest_swings = 10;
  std::optional<double> lifetimes;
  if (with_intervals && span_s >= fewest_swings * swings_s)
    lifetimes = lifetime_s > 0 ? span_s / lifetime_s : HUGE_VAL;
  for (std::size_t metric = 0; metric < all_.series.size(); ++metric) {
    summary.metrics.at(metric) = summarise(all_.series.at(metric), lifetimes);
    if (static_cast<Metric>(metric) < Metric::itl)
      summary.metrics.at(metric).tail = all_.series.at(metric).tail(tail_fraction);
  }
  const auto by_window = windows_
                             ? windows_->verdicts()
                             : std::vector<std::optional<ObjectiveVerdict>>(spec_->slo.objectives.size());
  for (std::size_t i = 0; i < by_window.size(); ++i)
    summary.verdicts.push_back(by_window[i] ? *by_window[i]
                                            : all_.judge(spec_->slo.objectives[i], spec_->slo));
  if (!summary.verdicts.empty())
    summary.slo_met = std::ranges::all_of(summary.verdicts, &ObjectiveVerdict::met);
  all_.series = {};
  return summary;
}

}  // namespace racksim
