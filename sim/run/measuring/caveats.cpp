#include "sim/run/measuring/caveats.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "models/faults/faults.hpp"
#include "models/serving/deployment.hpp"
#include "sim/core/text.hpp"

namespace racksim {
namespace {

/// Where the models of its deployment are known to be unfair to this workload.
void add_model_limits(const WorkloadSpec& workload, const DeploymentSpec& target,
                      std::vector<std::string>& problems) {
  const LlmSpec* llm = target.llm();
  if (llm == nullptr) return;
  const bool by_deadline = std::ranges::any_of(
      target.admission, [](const AdmissionSpec& policy) { return policy.kind->section.name == "deadline"; });
  if (by_deadline && workload.tenant.patience &&
      std::ranges::count(workload.slo.objectives, Metric::ttft, &Objective::metric) == 0) {
    problems.emplace_back(
        "the deadline policy predicts only the first token, so it admits answers that end too late; give the "
        "workload a ttft SLO");
  }
}

void add_unmet_bursts(const ArrivalSpec& arrivals, double last_s, std::vector<std::string>& problems) {
  const auto* schedule = std::get_if<ScheduledArrivals>(&arrivals);
  if (schedule == nullptr) return;
  for (const auto& burst : schedule->bursts) {
    if (burst.at <= last_s) continue;
    problems.push_back(
        fmt::format("its burst at {} is not in the results, because the last measured request came at {}",
                    format_seconds(burst.at), format_seconds(last_s)));
  }
}

void add_lost_requests(const SourceSpec& source, const WorkloadSummary& summary,
                       std::vector<std::string>& problems) {
  std::int64_t too_long = 0;
  for (const auto& [reason, count] : summary.reasons)
    too_long += reason.starts_with("prompt_over_") || reason.starts_with("outgrew_") ? count : 0;
  if (too_long > 0)
    problems.push_back(
        fmt::format("{} did not fit the model's context or the KV cache", counted(too_long, "request")));
  if (const auto never = summary.reasons.find(never_admitted); never != summary.reasons.end()) {
    problems.push_back(
        fmt::format("a deferring policy would not admit {} even on an idle system, and each held up those "
                    "behind it for a "
                    "day; give the policy a max_wait, or on_limit: reject",
                    counted(never->second, "request")));
  }
  const auto* loop = std::get_if<ClosedLoop>(&source.arrivals);
  if (loop != nullptr && loop->think_time.rough_mean() == 0 && summary.count(Outcome::rejected) > too_long) {
    problems.emplace_back(
        "a refused client sends again at the same instant, which can use up all its requests; give it a "
        "think_time");
  }
}

}  // namespace

void ArrivalHistory::note_arrival(const Deployment& deployment) {
  ++arrivals;
  if (own.wants_sample()) own.sample(unanswered);
  const auto all = static_cast<std::int64_t>(deployment.in_flight());
  if (in_flight.wants_sample()) in_flight.sample(all);
  if (not_running.wants_sample()) not_running.sample(all - deployment.load(false).running);
}

bool has_deep_backlog(const Deployment& deployment) {
  constexpr std::int64_t least = 1000;
  return static_cast<std::int64_t>(deployment.in_flight()) > 2 * deployment.load(false).running + least;
}

Caveats::Caveats(const Scenario& scenario, const LeadIn& lead_in, bool stationary,
                 std::span<const ArrivalHistory> histories)
    : scenario_{&scenario}, lead_in_{&lead_in}, stationary_{stationary}, histories_{histories} {}

bool Caveats::overloaded(std::size_t workload) const {
  return lead_in_->workloads[workload].stability == Stability::overloaded ||
         grows(workload, &ArrivalHistory::not_running);
}

bool Caveats::stayed_on(std::size_t workload) const {
  const SourceSpec& source = scenario_->workloads[workload].source;
  return source.stays_on && !runs_out(source.arrivals) && !histories_[workload].switched_off;
}

std::string Caveats::why_unsteady(std::size_t workload) const {
  if (overloaded(workload) || collapses(workload)) return "it is overloaded";
  if (grows(workload, &ArrivalHistory::in_flight)) return "its batches were still filling";
  for (std::size_t other = 0; other < histories_.size(); ++other) {
    if (!is_steady(scenario_->workloads[other].source.arrivals))
      return "its arrivals are not a steady process";
    if (stops_early(other)) return "its workloads stop at different times";
  }
  if (!scenario_->faults.empty()) return "it has faults";
  if (std::ranges::count(piling_up_, true) > 0) return "its traffic piles up";
  const auto lasts = [&](const TrafficSpec& traffic) {
    return traffic.repeats() && traffic.start <= scenario_->warmup_end && traffic.end == Instant::never();
  };
  return std::ranges::all_of(scenario_->traffic, lasts) ? "" : "its traffic starts or stops during the run";
}

void Caveats::add_warnings(RunResult& result, const Faults& faults) const {
  const auto warn = [&](std::string_view section, const std::string& name, std::string_view problem) {
    result.warnings.push_back(fmt::format("{}.{}: {}", section, name, problem));
  };
  for (std::size_t index = 0; index < result.workloads.size(); ++index) {
    for (const std::string& problem : problems_of(index, result.workloads[index]))
      warn("workloads", result.workloads[index].name, problem);
  }
  for (std::size_t index = 0; index < result.traffic.size(); ++index) {
    TrafficSummary& traffic = result.traffic[index];
    traffic.overloaded = piling_up_[index];
    if (traffic.transfers == 0)
      warn("traffic", traffic.name,
           traffic.training ? "no whole step ran between the warm-up and the end of the run"
                            : "none of it started and ended between the warm-up and the end of the run");
    if (traffic.overloaded) {
      warn("traffic", traffic.name,
           "it sends faster than its links carry, so its transfers pile up and the results depend on the "
           "length of the run");
    }
  }
  for (const FaultSpec& fault : scenario_->faults) {
    if (faults.has_occurred(fault)) continue;
    warn("faults", fault.name,
         scenario_->from_zero(fault.start).seconds() < result.simulated_s
             ? "it happened not to occur in this run; lengthen the run or shorten its mtbf"
             : fmt::format("it had no effect, because the run ended at {}",
                           format_seconds(result.simulated_s)));
  }
}

bool Caveats::grows(std::size_t workload, BacklogTrend ArrivalHistory::* trend) const {
  // These put a fixed number of requests in the system, which then only shrinks.
  const ArrivalSpec& arrivals = scenario_->workloads[workload].source.arrivals;
  if (std::holds_alternative<AllAtOnce>(arrivals) || std::holds_alternative<ClosedLoop>(arrivals))
    return false;
  // Chance makes a short run rise, so once it is known to settle only a collapse counts, such as a retry
  // storm.
  const bool settles =
      stationary_ && lead_in_->workloads[workload].stability == Stability::settles &&
      std::ranges::count(lead_in_->workloads, Stability::overloaded, &LeadIn::Workload::stability) == 0;
  if (settles && (!histories_[workload].backlog_is_deep || std::holds_alternative<BurstyArrivals>(arrivals)))
    return false;
  // A daily backlog will clear as the lead-in's did.
  if (lead_in_->workloads[workload].whole_cycle && histories_[workload].not_running.emptied()) return false;
  // Another tenant's backlog need not be this one's; but a timeout hides its own.
  const bool affected = histories_[workload].own.growing() || scenario_->workloads[workload].client.timeout;
  return affected && (histories_[workload].*trend).growing();
}

bool Caveats::stops_early(std::size_t workload) const {
  constexpr double nearly_all = 0.8;
  const Instant last_of_all = std::ranges::max(histories_ | std::views::transform(&ArrivalHistory::last));
  return !stayed_on(workload) && scenario_->from_zero(histories_[workload].last).seconds() <
                                     nearly_all * scenario_->from_zero(last_of_all).seconds();
}

std::vector<std::string> Caveats::problems_of(std::size_t workload, const WorkloadSummary& summary) const {
  const SourceSpec& source = scenario_->workloads[workload].source;
  const ArrivalHistory& history = histories_[workload];
  std::vector<std::string> problems;
  add_model_limits(scenario_->workloads[workload],
                   scenario_->deployments[scenario_->workloads[workload].target], problems);
  if (summary.offered == 0)
    problems.emplace_back("no request arrived after the warm-up, so the workload has no results");
  if (overloaded(workload)) {
    problems.emplace_back(lead_in_->workloads[workload].stability == Stability::overloaded
                              ? "overloaded: the system cannot sustain this load, so its percentiles depend "
                                "on the length of the run"
                              : "overloaded: its queue was still growing when arrivals stopped, so its "
                                "percentiles depend on the "
                                "length of the run");
  } else if (collapses(workload)) {
    problems.emplace_back(
        "overloaded: in a long run, a chance surge tips it into a backlog that lost cache hits, preemptions "
        "or retries "
        "keep "
        "going; its percentiles depend on whether this run met one");
  } else if (grows(workload, &ArrivalHistory::in_flight)) {
    problems.emplace_back(
        "its batches were still filling when arrivals stopped, so its percentiles depend on the length of "
        "the run");
  }
  if (is_steady(source.arrivals) && stops_early(workload)) {
    problems.push_back(fmt::format(
        "its arrivals stopped at {}, well before another workload's, so {}the others ran partly without it; "
        "run.duration ends them together",
        format_seconds(scenario_->from_zero(history.last).seconds()),
        scenario_->measure == Measure::whole ? "its rates are understated and " : ""));
  }
  if (source.stop == Instant::never() && history.arrivals < source.requests.value_or(0)) {
    problems.push_back(fmt::format("its arrivals ran out after {} of the {} asked for",
                                   format_count(history.arrivals), counted(*source.requests, "request")));
  }
  constexpr double fewest_bursts = 10;
  if (const auto* bursty = std::get_if<BurstyArrivals>(&source.arrivals);
      bursty != nullptr && summary.offered > 0) {
    const double bursts = real(summary.offered) / summary.offered_per_s.value_or(HUGE_VAL) /
                          (bursty->calm_for + bursty->burst_for);
    if (bursts < fewest_bursts)
      problems.emplace_back("the run is too short for ten of its bursts, so its tail depends on the seed");
  }
  if (summary.sessions && !source.leads_in && 4 * summary.sessions->open > summary.sessions->ended()) {
    problems.push_back(
        fmt::format("{} still open at the end, against {} that ended, so the session statistics are biased "
                    "toward short sessions; lengthen the run",
                    counted(summary.sessions->open, "session"), format_count(summary.sessions->ended())));
  }
  add_unmet_bursts(source.arrivals, scenario_->from_zero(history.last_reported).seconds(), problems);
  add_lost_requests(source, summary, problems);
  return problems;
}

}  // namespace racksim
