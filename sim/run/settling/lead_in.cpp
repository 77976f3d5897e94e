#include "sim/run/settling/lead_in.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "models/workload/rough_load.hpp"
#include "sim/core/text.hpp"
#include "sim/run/settling/collapse.hpp"
#include "sim/run/settling/lasting_load.hpp"

namespace racksim {
namespace {

/// Clients that pause would otherwise send in one wave for ever.
void spread_clients(ArrivalSpec& arrivals) {
  if (auto* loop = std::get_if<ClosedLoop>(&arrivals))
    loop->ramp_s = std::max(loop->ramp_s, loop->think_time.rough_mean());
}

/// Whether a load settles depends on its mean rate, and even arrivals show that soonest. Bursts are meant to
/// leave a backlog, so they are never kept.
WorkloadSpec endless(WorkloadSpec workload, const ArrivalSpec& leading, bool even) {
  SourceSpec& source = workload.source;
  source.arrivals = leading;
  if (const std::optional<double> rate = mean_rate(leading)) {
    if (std::holds_alternative<BurstyArrivals>(leading)) source.arrivals = RenewalArrivals{*rate};
    if (even) source.arrivals = ConstantArrivals{*rate};
  }
  spread_clients(source.arrivals);
  source.requests.reset();
  source.stop = Instant::from_seconds(horizon_seconds);
  return workload;
}

/// What is on during the lead-in.
Scenario steady_part(const Scenario& scenario, const LeadIn& lead_in, bool even) {
  Scenario steady = scenario;
  steady.packets = false;
  steady.heat = scenario.heat == HeatMode::cold ? HeatMode::settled : scenario.heat;
  for (std::size_t index = 0; index < steady.workloads.size(); ++index) {
    WorkloadSpec& workload = steady.workloads[index];
    const std::optional<ArrivalSpec> leading = leading_process(workload.source.arrivals);
    workload =
        leading && lead_in.workloads[index].leads_in ? endless(workload, *leading, even) : silent(workload);
  }
  std::erase_if(steady.faults, [](const FaultSpec& fault) { return !fault.is_standing(); });
  steady.traffic.clear();
  for (std::size_t index = 0; index < scenario.traffic.size(); ++index) {
    if (lead_in.traffic_leads_in[index]) steady.traffic.push_back(scenario.traffic[index]);
  }
  return steady;
}

/// Whether it offers at least its first rate at all times.
bool never_eases(const ArrivalSpec& arrivals) {
  const auto* schedule = std::get_if<ScheduledArrivals>(&arrivals);
  return schedule == nullptr ||
         std::ranges::all_of(schedule->steps, [&](const ScheduledArrivals::Step& step) {
           return step.rate >= schedule->steps.front().rate * (1 - 1e-9);
         });
}

/// Takes what has no steady state out of the lead-in, and says whether there was any.
bool drop_unsustainable(const Scenario& scenario, const PilotFinding& finding, LeadIn& lead_in) {
  bool any = false;
  for (std::size_t index = 0; index < lead_in.workloads.size(); ++index) {
    LeadIn::Workload& workload = lead_in.workloads[index];
    const PilotFinding::Workload& found = finding.workloads[index];
    if (!workload.leads_in || found.stability != Stability::overloaded) continue;
    any = true;
    workload.leads_in = false;
    if (never_eases(scenario.workloads[index].source.arrivals))
      workload = {false, false, found.stability, found.saturated};
  }
  auto piles_up = finding.traffic_piles_up.begin();
  for (auto&& leads_in : lead_in.traffic_leads_in) {
    if (!leads_in || !*piles_up++) continue;
    any = true;
    leads_in = false;
  }
  return any;
}

/// A training job has its devices to itself, so nothing can stand in for it.
bool runs_from_the_start(const Scenario& scenario, const LeadIn& lead_in, std::size_t traffic) {
  return lead_in.traffic_leads_in[traffic] &&
         std::holds_alternative<Training>(scenario.traffic[traffic].pattern);
}

bool asks_for_an_empty_start(const Scenario& scenario) {
  const auto starts_cold = [](const DeploymentSpec& spec) {
    return spec.llm() != nullptr && spec.llm()->cold_start && spec.role != Role::decode;
  };
  return scenario.heat == HeatMode::cold || std::ranges::any_of(scenario.deployments, starts_cold) ||
         std::ranges::any_of(scenario.workloads, [](const WorkloadSpec& workload) {
           return std::holds_alternative<TraceArrivals>(workload.source.arrivals) ||
                  std::holds_alternative<AllAtOnce>(workload.source.arrivals);
         });
}

void settle(const Scenario& scenario, LeadIn& lead_in) {
  while (std::ranges::any_of(lead_in.workloads, &LeadIn::Workload::leads_in)) {
    const Scenario even = steady_part(scenario, lead_in, true);
    const PilotFinding finding = run_pilot(even);
    if (finding.stuck) {
      lead_in = no_lead_in(scenario);
      return;
    }
    if (drop_unsustainable(scenario, finding, lead_in)) continue;
    const std::vector<bool> collapses = find_collapses(even, steady_part(scenario, lead_in, false), finding);
    for (std::size_t index = 0; index < lead_in.workloads.size(); ++index) {
      if (!lead_in.workloads[index].leads_in) continue;
      const bool lasting = collapses[index] && never_eases(scenario.workloads[index].source.arrivals);
      lead_in.workloads[index].stability =
          lasting ? Stability::collapses : finding.workloads[index].stability;
    }
    lead_in.longest_request = finding.longest_request;
    lead_in.work_per_s = finding.work_per_s;
    if (asks_for_an_empty_start(scenario)) return;
    lead_in.length = finding.settling;
    if (finding.cut_short) {
      lead_in.warnings.push_back(
          fmt::format("run.measure: the lead-in stopped at its limit, {}, before conversations, caches and "
                      "rate limits had settled; add a run.warmup to cover the rest",
                      format_seconds(lead_in.length.seconds())));
    }
    return;
  }
}

const ScheduledArrivals* cycle_of(const WorkloadSpec& workload) {
  const auto* schedule = std::get_if<ScheduledArrivals>(&workload.source.arrivals);
  return schedule != nullptr && schedule->period > 0 ? schedule : nullptr;
}

double peak_rate_of(const ScheduledArrivals& cycle) {
  return std::ranges::max(cycle.steps, {}, &ScheduledArrivals::Step::rate).rate;
}

LeadIn lead_in_with_cycles_at(Scenario scenario, double (*rate_of)(const ScheduledArrivals&)) {
  for (WorkloadSpec& workload : scenario.workloads) {
    if (const ScheduledArrivals* cycle = cycle_of(workload))
      workload.source.arrivals = RenewalArrivals{rate_of(*cycle)};
  }
  return find_lead_in(scenario);
}

/// Whether nothing makes one cycle unlike another.
bool repeats_exactly(const Scenario& scenario) {
  const auto repeats = [](const WorkloadSpec& workload) {
    const auto* schedule = std::get_if<ScheduledArrivals>(&workload.source.arrivals);
    return workload.client.attempts == 1 &&
           (schedule == nullptr || (schedule->period > 0 && schedule->bursts.empty()));
  };
  return std::ranges::all_of(scenario.workloads, repeats) &&
         std::ranges::all_of(scenario.faults, &FaultSpec::is_standing) &&
         std::ranges::all_of(scenario.traffic, &TrafficSpec::is_standing);
}

/// A peak above the capacity leaves a backlog that may last into the next cycle, so a run that measures whole
/// cycles is led in by one. The mean rate then decides whether the load can be sustained.
std::optional<LeadIn> lead_in_by_a_cycle(const Scenario& scenario) {
  constexpr double most_requests = 10'000'000;
  constexpr double nearly_all = 0.9;
  constexpr double nearly_whole = 0.02;
  bool whole_cycles = repeats_exactly(scenario);
  double period_s = 0;
  double requests_per_s = 0;
  for (const WorkloadSpec& workload : scenario.workloads) {
    const SourceSpec& source = workload.source;
    const ScheduledArrivals* cycle = cycle_of(workload);
    const double rate = (cycle != nullptr ? mean_rate_of(*cycle) : mean_rate(source.arrivals).value_or(0)) *
                        turns_per_arrival(source);
    requests_per_s += rate;
    if (cycle == nullptr) continue;
    const double run_s = std::min(source.stop.seconds(), real(source.requests.value_or(INT64_MAX)) / rate);
    if (rate == 0 || run_s < nearly_all * cycle->period) return std::nullopt;
    period_s = std::max(period_s, cycle->period);
    const double measured = (run_s - scenario.warmup_end.seconds()) / cycle->period;
    whole_cycles = whole_cycles && std::abs(measured - std::max(1.0, std::round(measured))) <= nearly_whole;
  }
  if (period_s * requests_per_s > most_requests || period_s > horizon_seconds / 10) return std::nullopt;
  const auto is_sustained = [](const LeadIn& found) {
    return std::ranges::all_of(found.workloads, &LeadIn::Workload::is_sustained);
  };
  if (is_sustained(lead_in_with_cycles_at(scenario, peak_rate_of))) return std::nullopt;
  LeadIn lead_in = lead_in_with_cycles_at(scenario, mean_rate_of);
  if (!is_sustained(lead_in) || lead_in.length == Duration{}) return std::nullopt;
  lead_in.length = std::max(lead_in.length, Duration::from_seconds(period_s));
  // A request may now wait for much of a cycle.
  lead_in.longest_request = std::max(lead_in.longest_request, Duration::from_seconds(period_s));
  for (LeadIn::Workload& workload : lead_in.workloads)
    workload.whole_cycle = whole_cycles && workload.leads_in;
  return lead_in;
}

}  // namespace

LeadIn no_lead_in(const Scenario& scenario) {
  return {.workloads = std::vector<LeadIn::Workload>(scenario.workloads.size()),
          .traffic_leads_in = std::vector<bool>(scenario.traffic.size())};
}

LeadIn find_lead_in(const Scenario& scenario) {
  LeadIn lead_in = no_lead_in(scenario);
  if (scenario.measure == Measure::whole) return lead_in;
  if (std::ranges::any_of(scenario.workloads,
                          [](const WorkloadSpec& each) { return cycle_of(each) != nullptr; })) {
    if (std::optional<LeadIn> by_a_cycle = lead_in_by_a_cycle(scenario)) return *std::move(by_a_cycle);
  }
  for (std::size_t index = 0; index < scenario.workloads.size(); ++index) {
    const ArrivalSpec& arrivals = scenario.workloads[index].source.arrivals;
    lead_in.workloads[index] = {leading_process(arrivals).has_value(),
                                !std::holds_alternative<AllAtOnce>(arrivals)};
  }
  for (std::size_t index = 0; index < scenario.traffic.size(); ++index)
    lead_in.traffic_leads_in[index] = scenario.traffic[index].is_standing();
  try {
    settle(scenario, lead_in);
  } catch (const LayoutError& error) {
    // A load without end can pass a limit that the scenario's own requests keep within.
    lead_in = no_lead_in(scenario);
    lead_in.warnings.push_back(fmt::format(
        "run.measure: the run starts empty, because its load cannot be extended into a lead-in: {}",
        error.without_file()));
  }
  if (lead_in.length > Duration{}) return lead_in;
  for (LeadIn::Workload& workload : lead_in.workloads) workload.leads_in = false;
  lead_in.traffic_leads_in.assign(scenario.traffic.size(), false);
  return lead_in;
}

void judge_lasting_load(const Scenario& scenario, Instant at, LeadIn& lead_in) {
  if (scenario.measure == Measure::whole || !changes_for_good(scenario, at)) return;
  const std::optional<Scenario> lasting = lasting_load(scenario, at);
  if (!lasting) return;
  const LeadIn found = find_lead_in(*lasting);
  for (std::size_t index = 0; index < found.workloads.size(); ++index) {
    if (found.workloads[index].is_sustained()) continue;
    lead_in.workloads[index].stability = found.workloads[index].stability;
    lead_in.workloads[index].saturated = found.workloads[index].saturated;
  }
}

Scenario after_lead_in(Scenario scenario, const LeadIn& lead_in) {
  const Instant zero = scenario.zero = Instant{} + lead_in.length;
  const auto delay = [&](Instant& at) { at = zero.after(at); };
  delay(scenario.warmup_end);
  for (std::size_t index = 0; index < scenario.workloads.size(); ++index) {
    SourceSpec& source = scenario.workloads[index].source;
    delay(source.stop);
    source.leads_in = lead_in.workloads[index].leads_in;
    source.stays_on = lead_in.workloads[index].stays_on;
    if (source.leads_in) spread_clients(source.arrivals);
  }
  for (FaultSpec& fault : scenario.faults) {
    if (!fault.is_standing()) delay(fault.start);
    delay(fault.end);
  }
  for (std::size_t index = 0; index < scenario.traffic.size(); ++index) {
    TrafficSpec& traffic = scenario.traffic[index];
    if (runs_from_the_start(scenario, lead_in, index)) continue;
    delay(traffic.start);
    delay(traffic.end);
    if (auto* flows = std::get_if<ListedFlows>(&traffic.pattern)) {
      for (ListedFlow& flow : *flows) delay(flow.start);
    }
  }
  return scenario;
}

std::vector<TrafficSpec> lead_in_traffic(const Scenario& scenario, const LeadIn& lead_in) {
  std::vector<TrafficSpec> stand_ins;
  for (std::size_t index = 0; index < scenario.traffic.size(); ++index) {
    if (!lead_in.traffic_leads_in[index] || runs_from_the_start(scenario, lead_in, index)) continue;
    TrafficSpec& traffic = stand_ins.emplace_back(scenario.traffic[index]);
    traffic.name += ".lead_in";
    traffic.end = Instant{} + lead_in.length;
    const auto* transfers = std::get_if<RepeatedTransfers>(&traffic.pattern);
    if (transfers == nullptr || !transfers->every || !transfers->every->is_constant()) continue;
    // In step with those that follow.
    const Instant period = Instant::from_seconds(transfers->every->rough_mean());
    traffic.start += Duration::from_ticks(lead_in.length.ticks() % std::max<std::int64_t>(1, period.ticks()));
  }
  return stand_ins;
}

}  // namespace racksim
