#include "sim/output/run_report.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/output/cost_report.hpp"
#include "sim/output/grid.hpp"

namespace racksim {
namespace {

std::size_t metrics_shown(const WorkloadSummary& workload) {
  if (workload.sessions) return metric_names.size();
  return workload.has_tokens ? request_metric_count : 1;
}

std::string sessions_of(const WorkloadSummary& workload) {
  if (!workload.sessions) return "";
  const SessionSummary& sessions = *workload.sessions;
  return fmt::format(
      "  {} ended: {} completed, {} refused, {} abandoned{}; {} good, {}; {} still open\n",
      counted(sessions.ended(), "session"), format_count(sessions.completed), format_count(sessions.refused),
      format_count(sessions.abandoned),
      sessions.incomplete > 0 ? fmt::format(", {} incomplete", format_count(sessions.incomplete)) : "",
      format_count(sessions.good), rate_cell(sessions.good_per_s), format_count(sessions.open));
}

std::string counts_of(const WorkloadSummary& workload) {
  std::vector<std::string> outcomes;
  for (std::size_t outcome = 0; outcome < outcome_names.size(); ++outcome) {
    std::string name{outcome_names.at(outcome)};
    std::ranges::replace(name, '_', ' ');
    outcomes.push_back(fmt::format("{} {}", format_count(workload.outcomes.at(outcome)), name));
  }
  std::string text = fmt::format("  {} offered: {}\n", format_count(workload.offered), join(outcomes));
  std::vector<std::string> reasons;
  reasons.reserve(workload.reasons.size());
  for (const auto& [reason, count] : workload.reasons)
    reasons.push_back(fmt::format("{} {}", format_count(count), reason));
  if (workload.attempts > workload.offered)
    text += fmt::format("  {} with retries and hedges\n", counted(workload.attempts, "attempt"));
  if (workload.deferred > 0) text += fmt::format("  {} deferred\n", format_count(workload.deferred));
  if (!reasons.empty()) text += fmt::format("  not completed: {}\n", join(reasons));
  text += fmt::format("  offered {}, throughput {}, goodput {}", rate_cell(workload.offered_per_s),
                      rate_cell(workload.throughput_per_s), rate_cell(workload.goodput_per_s));
  return text + (workload.has_tokens ? fmt::format(", output tokens {}, input tokens {}\n",
                                                   rate_cell(workload.output_tokens_per_s),
                                                   rate_cell(workload.input_tokens_per_s))
                                     : "\n");
}

std::string percentiles_of(const WorkloadSummary& workload) {
  std::vector<GridRow> rows{{""}};
  for (std::size_t metric = 0; metric < metrics_shown(workload); ++metric)
    rows.push_back({std::string{metric_titles.at(metric)}});
  bool any_interval = false;
  for (std::size_t column = 0;
       column < reported_percentiles.size() && reported_percentiles.at(column).has_interval; ++column) {
    rows.front().emplace_back(reported_percentiles.at(column).name);
    for (std::size_t metric = 0; metric + 1 < rows.size(); ++metric) {
      const MetricSummary& summary = workload.metrics.at(metric);
      std::string cell = fmt::format("{:<7}", seconds_cell(summary.percentiles.at(column)));
      if (const std::optional<Interval>& interval = summary.intervals.at(column)) {
        cell += fmt::format(" [{}, {}]", format_seconds(interval->low), format_seconds(interval->high));
        any_interval = true;
      }
      rows[metric + 1].push_back(cell + " ");
    }
  }
  if (any_interval)
    return render_grid(rows) +
           "  95% confidence intervals in brackets, where the run is long enough to give one\n";
  const bool too_short = workload.no_intervals_because.empty();
  return render_grid(rows) + fmt::format("  no confidence intervals from this run: {}\n",
                                         too_short ? "it is too short" : workload.no_intervals_because);
}

std::string band_cell(const std::optional<Interval>& band) {
  return band ? fmt::format("{} to {}", format_seconds(band->low), format_seconds(band->high)) : "n/a";
}

std::string bands_of(const WorkloadSummary& workload) {
  if (!workload.band) return "";
  std::vector<GridRow> rows{{"A real system, 9 times in 10", "p50", "p99"}};
  for (std::size_t index = 0; index < metrics_shown(workload); ++index) {
    const auto metric = static_cast<Metric>(index);
    const auto& percentiles = workload.metric(metric).percentiles;
    rows.push_back({fmt::format("  {}", metric_titles.at(index)),
                    band_cell(workload.band90(metric, 0.5, percentiles[0])) + " ",
                    band_cell(workload.band90(metric, 0.99, percentiles[2]))});
  }
  const bool may_overload =
      workload.open_loop && workload.open_loop->overloads(workload.band->throughput().low);
  return "\n" + render_grid(rows) +
         (may_overload ? "  At the slow end, it could not sustain this load.\n" : "");
}

/// What the figure beside it does not show.
std::string remark_on(const WorkloadSummary& workload, const ObjectiveVerdict& verdict) {
  if (workload.is_in_doubt(verdict))
    return fmt::format("in doubt: a real system may well {} it", verdict.met ? "miss" : "meet");
  if (verdict.value_s == HUGE_VAL)
    return fmt::format("too many {} did not complete",
                       verdict.objective.metric == Metric::session ? "sessions" : "requests");
  const bool within = verdict.value_s && *verdict.value_s <= verdict.objective.limit_s;
  return within && !verdict.met ? "the load cannot be sustained" : "";
}

std::string windows_of(const ObjectiveVerdict& verdict) {
  if (!verdict.windows) return "";
  const WindowsVerdict& windows = *verdict.windows;
  return fmt::format(" in each {}: missed in {} of {}, worst from {}", format_seconds(windows.every_s),
                     format_count(windows.missed), format_count(windows.judged),
                     format_seconds(windows.worst_start_s));
}

std::string verdicts_of(const WorkloadSummary& workload) {
  std::vector<GridRow> rows;
  for (const ObjectiveVerdict& verdict : workload.verdicts) {
    const Objective& objective = verdict.objective;
    rows.push_back({verdict.met ? "SLO met" : "SLO MISSED",
                    fmt::format("{} {}", metric_titles.at(static_cast<std::size_t>(objective.metric)),
                                objective.percentile),
                    seconds_cell(verdict.value_s),
                    "limit " + format_seconds(objective.limit_s) + windows_of(verdict),
                    remark_on(workload, verdict)});
  }
  return rows.empty() ? "" : "\n" + render_grid(rows);
}

std::string tail_of(const WorkloadSummary& workload) {
  std::vector<GridRow> rows{{"Where the p99 goes"}};
  std::vector<CauseSeconds> tails;
  for (std::size_t metric = 0; metric < metric_names.size(); ++metric) {
    const std::optional<CauseSeconds>& tail = workload.metrics.at(metric).tail;
    if (!tail) continue;
    tails.push_back(*tail);
    rows.front().insert(rows.front().end(), {fmt::format("{:>10}", metric_titles.at(metric)), ""});
  }
  if (tails.empty()) return "";
  std::array<std::size_t, cause_count> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t cause) { return tails.front().at(cause); });
  for (const std::size_t cause : order) {
    if (std::ranges::none_of(tails, [&](const CauseSeconds& tail) { return tail.at(cause) > 0; })) continue;
    GridRow& row = rows.emplace_back(GridRow{fmt::format("  {}", cause_names.at(cause))});
    for (const CauseSeconds& tail : tails) {
      const double total = std::reduce(tail.begin(), tail.end());
      row.insert(row.end(),
                 {format_seconds(tail.at(cause)), share_cell(total > 0 ? tail.at(cause) / total : 0)});
    }
  }
  return "\n" + render_grid(rows, 1);
}

std::string hits_of(const DeploymentSummary& deployment) {
  if (deployment.hits_by_tier.size() < 2) return "";
  const auto hits = mapped(deployment.hits_by_tier, [](const auto& each) {
    return fmt::format("{} {}", memory_tier_names.at(static_cast<std::size_t>(each.first)),
                       share_cell(each.second));
  });
  return fmt::format("  {}, prefix hits by tier: {}\n", deployment.name, join(hits));
}

std::string deployments_of(const RunResult& result) {
  std::vector<GridRow> rows{
      {"", "replicas", "busy", "mean batch", "peak KV use", "preemptions", "prefix hits"}};
  for (const DeploymentSummary& each : result.deployments) {
    rows.push_back({each.name, format_number(each.mean_replicas), share_cell(each.utilisation),
                    each.mean_batch ? format_number(*each.mean_batch) : "n/a", share_cell(each.peak_kv_share),
                    format_count(each.preemptions), share_cell(each.prefix_hit_share)});
  }
  if (rows.size() == 1) return "";
  std::string text = "\nDeployments\n" + render_grid(rows, 1);
  for (const DeploymentSummary& each : result.deployments) text += hits_of(each);
  for (const DeploymentSummary& each : result.deployments) text += fmt::format("  {}\n", basis_line(each));
  return text;
}

std::string traffic_of(const RunResult& result) {
  std::vector<GridRow> rows{{"", "", "moved", "p50", "p99", "longest"}};
  for (const TrafficSummary& each : result.traffic) {
    rows.push_back({each.name, counted(each.transfers, each.training ? "step" : "transfer"),
                    each.training ? "" : format_bytes(each.bytes), seconds_cell(each.duration.percentiles[0]),
                    seconds_cell(each.duration.percentiles[2]), seconds_cell(each.duration.max)});
  }
  return rows.size() == 1 ? "" : "\nTraffic\n" + render_grid(rows, 1);
}

std::string busiest(std::string_view title, const std::vector<BusyPart>& parts) {
  const auto rows =
      mapped(parts, [](auto& part) { return GridRow{part.name, share_cell(part.utilisation)}; });
  return rows.empty() ? "" : fmt::format("\n{}\n{}", title, render_grid(rows, 1));
}

std::vector<GridRow> pass_rows(const PassPlan& pass) {
  std::vector<std::string> parts;
  const auto seconds = pass.time.seconds();
  for (std::size_t cause = 0; cause < cause_count; ++cause) {
    if (seconds.at(cause) > 0)
      parts.push_back(fmt::format("{} {}", cause_names.at(cause), format_seconds(seconds.at(cause))));
  }
  return {
      {"memory",
       fmt::format("{} of weights and {} of activations in each device's {}", format_bytes(pass.weights),
                   format_bytes(pass.activations), format_bytes(pass.device))},
      {"model", fmt::format("{} parameters, in {} kernels", format_number(pass.parameters),
                            format_number(pass.launches))},
      {"full batch", fmt::format("{}{}: {} GFLOP and {} of memory traffic", counted(pass.batch, "request"),
                                 pass.tokens ? " padded to " + counted(*pass.tokens, "token") : "",
                                 format_number(pass.flops.value / 1e9), format_bytes(pass.moved))},
      {"its time", fmt::format("{}: {}", format_seconds(pass.time.total().seconds()), join(parts))}};
}

std::string plan_of(const DeploymentPlan& plan) {
  constexpr std::size_t most_listed = 6;
  std::vector<std::string> replicas = plan.replicas;
  if (replicas.size() > most_listed) {
    replicas.erase(replicas.begin() + most_listed - 2, replicas.end() - 1);
    replicas.insert(replicas.end() - 1, "...");
  }
  std::vector<GridRow> rows{{"placement", fmt::format("{}: {}", counted(std::ssize(plan.replicas), "replica"),
                                                      join(replicas, " | "))}};
  if (const std::optional<MemoryFit>& fit = plan.memory) {
    rows.push_back(
        {"model", fmt::format("{} billion parameters; a sequence caches {} a token{}",
                              format_number(fit->parameters / 1e9), format_bytes(fit->kv_per_token),
                              fit->state_per_sequence > Bytes{}
                                  ? fmt::format(" and {} besides", format_bytes(fit->state_per_sequence))
                                  : "")});
    rows.push_back(
        {"memory", fmt::format("{} of weights and {} of KV cache in each device's {}; the engine reserves {}",
                               format_bytes(fit->weights), format_bytes(fit->kv_cache),
                               format_bytes(fit->device), format_bytes(fit->reserved))});
    if (fit->host_tables > Bytes{})
      rows.push_back({"hosts", fmt::format("{} of lookup tables in each", format_bytes(fit->host_tables))});
    rows.push_back(
        {"KV cache", fmt::format("{} a DP rank; the longest request is {}", counted(fit->kv_tokens, "token"),
                                 counted(fit->longest_request, "token"))});
  }
  if (!plan.exchange.empty()) {
    const bool same = plan.decode_exchange == plan.exchange;
    rows.push_back({"exchange", same ? plan.exchange
                                     : fmt::format("{}, and {} in steps without prefill", plan.exchange,
                                                   plan.decode_exchange)});
  }
  if (plan.pass) std::ranges::copy(pass_rows(*plan.pass), std::back_inserter(rows));
  if (plan.capacity_per_s)
    rows.push_back({"capacity", fmt::format("roughly {} with full batches, before any SLO",
                                            rate_cell(plan.capacity_per_s))});
  if (plan.capacity_per_s && plan.offered_per_s) {
    rows.push_back({"offered", fmt::format("{}, {} of capacity", rate_cell(plan.offered_per_s),
                                           share_cell(*plan.offered_per_s / *plan.capacity_per_s))});
  }
  return fmt::format("\nDeployment {}: {} on {}\n{}", plan.name, plan.model, plan.device, render_grid(rows));
}

std::string with_prefix(double value, std::string_view unit) {
  if (value >= 1e6) return fmt::format("{} M{}", format_number(value / 1e6), unit);
  if (value >= 1e3) return fmt::format("{} k{}", format_number(value / 1e3), unit);
  return fmt::format("{} {}", format_number(value), unit);
}

std::string watts(double value) { return with_prefix(value, "W"); }

std::string budget_line(double budget_w, double peak_rack_w, double headroom) {
  constexpr double usual_margin = 0.2;
  const std::string against =
      fmt::format("{} a rack, against a peak of {}", watts(budget_w), watts(peak_rack_w));
  if (headroom < 0) return fmt::format("{}: OVER by {}", against, share_cell(-headroom));
  return fmt::format("{}: {} headroom{}", against, share_cell(headroom),
                     headroom < usual_margin ? ", under the usual 20-30%" : "");
}

std::vector<GridRow> power_rows(const PowerSummary& power) {
  std::vector<std::string> parts;
  for (std::size_t part = 0; part < power_part_names.size(); ++part) {
    if (power.mean_w_by_part.at(part) > 0)
      parts.push_back(fmt::format("{} {}", power_part_names.at(part), watts(power.mean_w_by_part.at(part))));
  }
  if (power.nodes_not_counted > 0)
    parts.push_back(fmt::format("without {} of unknown power", counted(power.nodes_not_counted, "node")));
  std::string energy = with_prefix(power.energy_j, "J");
  if (power.joules_per_token)
    energy += fmt::format(", {} an output token", with_prefix(*power.joules_per_token, "J"));
  if (power.joules_per_request)
    energy += fmt::format(", {} a request", with_prefix(*power.joules_per_request, "J"));
  std::vector<GridRow> rows{
      {"power", fmt::format("mean {}, peak {}; mean of the devices in use {}", watts(power.mean_w),
                            watts(power.peak_w), watts(power.in_use_w))},
      {"", join(parts)},
      {"energy", energy}};
  if (power.pue > 1)
    rows.push_back({"facility", fmt::format("mean {}, at a PUE of {}", watts(power.mean_w * power.pue),
                                            format_number(power.pue))});
  if (power.budget_w && power.headroom)
    rows.push_back({"budget", budget_line(*power.budget_w, power.peak_rack_w, *power.headroom)});
  return rows;
}

/// A run's power and heat, for the terminal.
/// Empty if the run has neither.
std::string power_report(const RunResult& result) {
  std::vector<GridRow> rows = result.power ? power_rows(*result.power) : std::vector<GridRow>{};
  if (const std::optional<HeatSummary>& heat = result.heat) {
    rows.push_back(
        {"hottest",
         fmt::format(
             "{}: die {:.0f} C, HBM {:.0f} C; {} throttled", heat->hottest_device, heat->die_c, heat->hbm_c,
             heat->throttled_devices > 0 ? counted(heat->throttled_devices, "device") : "no device")});
  }
  return rows.empty() ? "" : "\nPower and heat\n" + render_grid(rows);
}

}  // namespace

std::string system_line(const Scenario& scenario) {
  constexpr std::array<std::string_view, node_kind_names.size()> plurals{"accelerators", "hosts", "switches",
                                                                         "memory pools", "nvme"};
  std::vector<std::string> parts;
  for (std::size_t kind = 0; kind < plurals.size(); ++kind) {
    const auto count =
        std::ranges::count(scenario.topology.nodes, static_cast<NodeKind>(kind), &NodeSpec::kind);
    if (count > 0)
      parts.push_back(fmt::format("{} {}", format_count(count),
                                  count == 1 ? node_kind_names.at(kind) : plurals.at(kind)));
  }
  return fmt::format("{}{}: {}", scenario.system_name,
                     scenario.copies > 1 ? fmt::format(" x {}", scenario.copies) : "", join(parts));
}

std::string basis_line(const DeploymentSummary& deployment) {
  const DeviceBasis& basis = deployment.basis;
  if (basis.calibration == Footing::given_times) return fmt::format("{}: {}", deployment.name, basis.reason);
  return fmt::format("{} on {}: {} ({})", deployment.name, basis.device, basis.word(), basis.reason);
}

std::string run_report(const Scenario& scenario, const RunResult& result) {
  std::string text = fmt::format(
      "{}; seed {}; {} simulated{}\n", system_line(scenario), result.seed, format_seconds(result.simulated_s),
      result.lead_in_s > 0 ? " after a lead-in of " + format_seconds(result.lead_in_s) : "");
  for (const WorkloadSummary& workload : result.workloads) {
    text +=
        fmt::format("\nWorkload {}\n{}\n{}{}{}{}", workload.name, counts_of(workload) + sessions_of(workload),
                    percentiles_of(workload), bands_of(workload), verdicts_of(workload), tail_of(workload));
  }
  return text + deployments_of(result) + traffic_of(result) + busiest("Busiest links", result.busiest_links) +
         busiest("Busiest devices", result.busiest_devices) + power_report(result) +
         (result.cost ? cost_report(*result.cost) : "");
}

std::string projection_report(const RunResult& latest, const RunResult& mature) {
  std::vector<GridRow> rows{{"", "", "as measured now", "mature, projected"}};
  for (std::size_t index = 0; index < latest.workloads.size(); ++index) {
    const WorkloadSummary& now = latest.workloads[index];
    const WorkloadSummary& later = mature.workloads[index];
    if (!now.has_tokens) continue;
    for (const Metric metric : {Metric::ttft, Metric::tpot}) {
      rows.push_back({metric == Metric::ttft ? now.name : "",
                      fmt::format("{} p99", metric_titles.at(static_cast<std::size_t>(metric))),
                      seconds_cell(now.metric(metric).percentiles[2]),
                      seconds_cell(later.metric(metric).percentiles[2])});
    }
    rows.push_back({"", "goodput", rate_cell(now.goodput_per_s), rate_cell(later.goodput_per_s)});
    if (now.slo_met)
      rows.push_back({"", "SLO", *now.slo_met ? "met" : "MISSED", later.slo_met == true ? "met" : "MISSED"});
  }
  return "\nThe software on this device is young; `software: mature` gives the projection in full\n" +
         render_grid(rows, 2);
}

std::string plan_report(const Scenario& scenario, const Plan& plan) {
  std::string text = system_line(scenario) + "\n";
  for (const DeploymentPlan& deployment : plan.deployments) text += plan_of(deployment);
  return text + "\nThe scenario is valid.\n";
}

}  // namespace racksim
