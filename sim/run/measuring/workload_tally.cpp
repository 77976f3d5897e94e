#include "sim/run/measuring/workload_tally.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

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

WorkloadTally::WorkloadTally(const WorkloadSpec& spec, bool has_tokens, bool shortcuts)
    : spec_{&spec}, counts_{spec.source.name, has_tokens} {
  good_limit_s_.fill(HUGE_VAL);
  std::vector<Objective> objectives = spec.slo.objectives;
  std::ranges::sort(objectives, {}, &Objective::fraction);
  for (const Objective& objective : objectives)
    good_limit_s_.at(static_cast<std::size_t>(objective.metric)) = objective.limit_s;
  if (!shortcuts || !spec.source.requests) return;
  for (const Metric metric : {Metric::latency, Metric::ttft, Metric::tpot})
    series(metric).expect(static_cast<std::uint64_t>(*spec.source.requests), tail_fraction);
}

void WorkloadTally::add_completion(const Request& request, const RequestMetrics& metrics) {
  ++counts_.outcomes[static_cast<std::size_t>(Outcome::completed)];
  output_tokens_ += request.shape.output_tokens;
  for (const TokenGaps& gaps : request.sequence.gaps) add_gaps(gaps);
  series(Metric::latency).add(metrics.latency, [&] { return request.causes.seconds(); });
  if (!std::isnan(metrics.ttft))
    series(Metric::ttft).add(metrics.ttft, [&] { return request.first_token_causes.seconds(); });
  if (!std::isnan(metrics.tpot))
    series(Metric::tpot).add(metrics.tpot, [&] { return causes_per_token(request); });
  good_ += is_good(metrics) ? 1 : 0;
  counts_.attempts += request.attempts;
}

bool WorkloadTally::is_good(const RequestMetrics& metrics) const {
  const std::array figures{metrics.latency, metrics.ttft, metrics.tpot, metrics.longest_gap};
  // A figure that the request lacks is NaN, and so over no limit.
  return std::ranges::equal(figures, good_limit_s_,
                            [](double figure, double limit) { return !(figure > limit); });
}

void WorkloadTally::add_loss(const Request& request, const Ending& ending) {
  counts_.attempts += request.attempts;
  ++counts_.outcomes.at(static_cast<std::size_t>(ending.outcome));
  auto reason = counts_.reasons.find(ending.reason);
  if (reason == counts_.reasons.end()) reason = counts_.reasons.emplace(ending.reason, 0).first;
  ++reason->second;
}

void WorkloadTally::add_gaps(const TokenGaps& gaps) {
  const auto weight = static_cast<std::uint64_t>(gaps.sequences);
  if (gaps.count == 1) {
    series(Metric::itl).add(gaps.first.seconds(), weight);
  } else {
    series(Metric::itl)
        .add_ramp(gaps.first.seconds(), gaps.growth.seconds(), static_cast<std::uint64_t>(gaps.count),
                  weight);
  }
}

WorkloadSummary WorkloadTally::summary(double span_s, bool with_intervals) const {
  WorkloadSummary summary = counts_;
  ensure(std::reduce(summary.outcomes.begin(), summary.outcomes.end()) == summary.offered,
         "every request ends exactly once");
  if (span_s > 0) {
    summary.throughput_per_s = real(summary.count(Outcome::completed)) / span_s;
    summary.goodput_per_s = real(good_) / span_s;
    if (has_tokens()) summary.output_tokens_per_s = real(output_tokens_) / span_s;
  }
  const double latency_s = series_.at(static_cast<std::size_t>(Metric::latency)).mean().value_or(0);
  const double swings_s = swing_s(spec_->source);
  const double lifetime_s = std::max(latency_s, swings_s);
  constexpr double fewest_swings = 10;
  std::optional<double> lifetimes;
  if (with_intervals && span_s >= fewest_swings * swings_s)
    lifetimes = lifetime_s > 0 ? span_s / lifetime_s : HUGE_VAL;
  for (std::size_t metric = 0; metric < series_.size(); ++metric) {
    summary.metrics.at(metric) = summarise(series_.at(metric), lifetimes);
    if (static_cast<Metric>(metric) != Metric::itl)
      summary.metrics.at(metric).tail = series_.at(metric).tail(tail_fraction);
  }
  for (const Objective& objective : spec_->slo.objectives) summary.verdicts.push_back(judge(objective));
  if (!summary.verdicts.empty())
    summary.slo_met = std::ranges::all_of(summary.verdicts, &ObjectiveVerdict::met);
  return summary;
}

// Requests that did not complete sit above every sample, as infinitely slow.
ObjectiveVerdict WorkloadTally::judge(const Objective& objective) const {
  const auto completed = real(counts_.count(Outcome::completed));
  const auto offered = real(counts_.offered);
  const double excused =
      std::min(real(counts_.count(Outcome::rejected)), std::floor(spec_->slo.max_rejected * offered + 1e-9));
  const double lost = offered - completed - excused;
  if (completed == 0) return {objective, lost > 0 ? std::optional{HUGE_VAL} : std::nullopt, false};

  const Series& samples = series_.at(static_cast<std::size_t>(objective.metric));
  const auto count = real(samples.count());
  // One-token answers have no gaps, so only the losses can miss the objective.
  if (count == 0)
    return lost > 0 ? ObjectiveVerdict{objective, HUGE_VAL, false}
                    : ObjectiveVerdict{objective, std::nullopt, true};
  const double rank = objective.fraction * (count * (completed + lost) / completed - 1);
  if (rank > count - 1) return {objective, HUGE_VAL, false};
  const std::optional<double> value = samples.quantile(lost == 0 ? objective.fraction : rank / (count - 1));
  return {objective, value, value <= objective.limit_s};
}

}  // namespace racksim
