#include "sim/run/result.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {

void WorkloadSummary::miss_slo() {
  for (ObjectiveVerdict& verdict : verdicts) verdict.met = false;
  if (slo_met) slo_met = false;
}

double WorkloadSummary::loss_ratio(const Objective& objective) const {
  const auto over = [](double lost, double allowed) { return lost > 0 ? lost / allowed : 0; };
  const auto ratio = [&](double all, double refused, double others) {
    const double tail = 1 - objective.fraction;
    const double excusable = max_rejected * all;
    return std::max(over(refused + others, excusable + tail * (all - excusable)),
                    over(others, tail * (all - std::min(refused, excusable))));
  };
  if (objective.metric != Metric::session) {
    const std::int64_t rejected = count(Outcome::rejected);
    return ratio(real(offered), real(rejected), real(offered - count(Outcome::completed) - rejected));
  }
  const SessionSummary ended = sessions.value_or(SessionSummary{});
  const auto all = real(ended.ended());
  const auto given_up = real(ended.abandoned + ended.incomplete);
  if (!max_abandoned) return ratio(all, real(ended.refused), given_up);
  return std::max(over(given_up, *max_abandoned * all), ratio(all, real(ended.refused), 0));
}

bool RunResult::missed_an_slo() const {
  return std::ranges::any_of(
      workloads, [](const WorkloadSummary& workload) { return !workload.slo_met.value_or(true); });
}

ErrorRange WorkloadSummary::error_range(Metric which, double percentile, double value) const {
  const auto of = [&](double fraction) {
    return band.value_or(ErrorBand{}).of(static_cast<std::size_t>(which), fraction);
  };
  ErrorRange range = of(percentile);
  // A tail's error is measured apart from the median's, but no real tail is below its median.
  if (const std::optional<double> median = metric(which).percentiles.front();
      median && *median <= value && percentile > 0.5 && value > 0)
    range.low = std::max(range.low, of(0.5).low * *median / value);
  return range;
}

std::optional<Interval> WorkloadSummary::band90(Metric which, double percentile,
                                                std::optional<double> value) const {
  if (!band || !value || std::isinf(*value)) return std::nullopt;
  if (which == Metric::session) {
    // The model's error is in the answers, and not in the pauses between them.
    const double served_s = *value * sessions.value_or(SessionSummary{}).served_share;
    const Interval answers = band90(Metric::latency, 0.5, served_s).value_or(Interval{});
    return Interval{*value - served_s + answers.low, *value - served_s + answers.high};
  }
  const auto [low, high] = error_range(which, percentile, *value);
  if (!open_loop) return Interval{*value * low, *value * high};
  const double mean = metric(which).mean.value_or(*value);
  const auto at = [&](double error, double speed) {
    if (which == Metric::tpot || which == Metric::itl)
      return error * open_loop->stretched_step(*value, mean, speed);
    const double before_first_token =
        which == Metric::latency && has_tokens ? metric(Metric::ttft).mean.value_or(0) / mean : 1;
    // A longer answer has more steps, so all of it grows as the mean does.
    return error * std::lerp(open_loop->stretched_step(*value, *value, speed),
                             open_loop->stretched_ttft(*value, speed), before_first_token) +
           open_loop->backlog_s(speed, percentile);
  };
  Interval stretched{at(low, band->throughput().high), at(high, band->throughput().low)};
  // The load stretches a median and a tail by different factors, which could undo the floor.
  if (const std::optional<double> median = metric(which).percentiles.front();
      percentile > 0.5 && median && *median <= *value)
    stretched.low = std::max(stretched.low, band90(which, 0.5, median).value_or(stretched).low);
  return stretched;
}

bool WorkloadSummary::is_in_doubt(const ObjectiveVerdict& verdict) const {
  const Objective& objective = verdict.objective;
  const std::optional<Interval> range = band90(objective.metric, objective.fraction, verdict.value_s);
  return range && (verdict.met ? range->high > objective.limit_s
                               : range->low <= objective.limit_s && verdict.value_s > objective.limit_s);
}

bool RunResult::is_extrapolated() const {
  return std::ranges::any_of(deployments, [](const DeploymentSummary& deployment) {
    return deployment.basis.calibration == Footing::extrapolated;
  });
}

bool WorkloadSummary::has_verdict_in_doubt() const {
  const auto in_doubt = [this](const ObjectiveVerdict& each) { return is_in_doubt(each); };
  return std::ranges::any_of(verdicts, in_doubt) &&
         std::ranges::all_of(verdicts,
                             [&](const ObjectiveVerdict& each) { return each.met || in_doubt(each); });
}

MetricSummary summarise(const Series& series, std::optional<double> lifetimes) {
  MetricSummary summary{series.mean(), series.max()};
  for (std::size_t i = 0; i < reported_percentiles.size(); ++i) {
    const ReportedPercentile& percentile = reported_percentiles.at(i);
    summary.percentiles.at(i) = series.quantile(percentile.fraction);
    if (lifetimes && percentile.has_interval)
      summary.intervals.at(i) = series.interval(percentile.fraction, *lifetimes);
  }
  return summary;
}

}  // namespace racksim
