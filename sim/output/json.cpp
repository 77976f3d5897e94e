#include "sim/output/json.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "sim/output/json_values.hpp"

namespace racksim {
namespace {

constexpr int json_format = 1;

Json interval_json(const std::optional<Interval>& interval) {
  return interval ? Json::array({interval->low, interval->high}) : Json();
}

Json band_json(const WorkloadSummary& workload, Metric which) {
  const MetricSummary& metric = workload.metric(which);
  Json json{{"mean", interval_json(workload.band90(which, 0.5, metric.mean))}};
  for (std::size_t i = 0; i < reported_percentiles.size() && reported_percentiles.at(i).has_interval; ++i) {
    const ReportedPercentile& percentile = reported_percentiles.at(i);
    json[std::string{percentile.name}] =
        interval_json(workload.band90(which, percentile.fraction, metric.percentiles.at(i)));
  }
  return std::ranges::all_of(json, &Json::is_null) ? Json() : json;
}

Json metric_json(const MetricSummary& metric) {
  Json json{{"mean", or_null(metric.mean)}};
  Json intervals;
  for (std::size_t i = 0; i < reported_percentiles.size(); ++i) {
    const std::string name{reported_percentiles.at(i).name};
    json[name] = or_null(metric.percentiles.at(i));
    if (reported_percentiles.at(i).has_interval) intervals[name] = interval_json(metric.intervals.at(i));
  }
  json["max"] = or_null(metric.max);
  json["ci95"] = std::ranges::all_of(intervals, &Json::is_null) ? Json() : intervals;
  return json;
}

Json causes_json(const std::optional<CauseSeconds>& causes) {
  Json json;
  for (std::size_t cause = 0; causes && cause < cause_count; ++cause)
    json[std::string{cause_names.at(cause)}] = causes->at(cause);
  return json;
}

Json verdict_json(const WorkloadSummary& workload, const ObjectiveVerdict& verdict) {
  const Objective& objective = verdict.objective;
  const double losses = workload.loss_ratio(objective);
  Json windows;
  if (const std::optional<WindowsVerdict>& each = verdict.windows)
    windows = {{"every_s", each->every_s},
               {"judged", each->judged},
               {"missed", each->missed},
               {"worst_start_s", each->worst_start_s}};
  return {{"metric", metric_names.at(static_cast<std::size_t>(objective.metric))},
          {"percentile", objective.percentile},
          {"limit_s", objective.limit_s},
          {"value_s", verdict.value_s == HUGE_VAL ? Json() : or_null(verdict.value_s)},
          {"met", verdict.met},
          {"loss_ratio", std::isfinite(losses) ? Json(losses) : Json()},
          {"band90", interval_json(workload.band90(objective.metric, objective.fraction, verdict.value_s))},
          {"in_doubt", workload.is_in_doubt(verdict)},
          {"windows", windows}};
}

Json sessions_json(const SessionSummary& sessions) {
  return {{"completed", sessions.completed},
          {"refused", sessions.refused},
          {"abandoned", sessions.abandoned},
          {"incomplete", sessions.incomplete},
          {"open", sessions.open},
          {"good", sessions.good},
          {"completed_per_s", or_null(sessions.completed_per_s)},
          {"good_per_s", or_null(sessions.good_per_s)}};
}

Json workload_json(const WorkloadSummary& workload) {
  Json json{{"offered", workload.offered}};
  for (std::size_t outcome = 0; outcome < outcome_names.size(); ++outcome)
    json[std::string{outcome_names.at(outcome)}] = workload.outcomes.at(outcome);
  json["reasons"] = workload.reasons;
  json["attempts"] = workload.attempts;
  json["deferred"] = workload.deferred;
  json["sessions"] = workload.sessions ? sessions_json(*workload.sessions) : Json();
  json["offered_per_s"] = or_null(workload.offered_per_s);
  json["throughput_per_s"] = or_null(workload.throughput_per_s);
  json["goodput_per_s"] = or_null(workload.goodput_per_s);
  json["input_tokens_per_s"] = or_null(workload.input_tokens_per_s);
  json["output_tokens_per_s"] = or_null(workload.output_tokens_per_s);
  json["overloaded"] = workload.overloaded;
  json["slo_met"] = or_null(workload.slo_met);
  json["slo"] = Json::array();
  for (const ObjectiveVerdict& verdict : workload.verdicts)
    json["slo"].push_back(verdict_json(workload, verdict));
  Json tail;
  for (std::size_t metric = 0; metric < metric_names.size(); ++metric) {
    const std::string name = std::string{metric_names.at(metric)} + "_s";
    json[name] = metric_json(workload.metrics.at(metric));
    json[name]["band90"] = band_json(workload, static_cast<Metric>(metric));
    if (static_cast<Metric>(metric) < Metric::itl) tail[name] = causes_json(workload.metrics.at(metric).tail);
  }
  json["tail"] = tail;
  return json;
}

Json deployment_json(const DeploymentSummary& deployment) {
  Json json{{"utilisation", deployment.utilisation},
            {"mean_batch", or_null(deployment.mean_batch)},
            {"peak_kv_share", or_null(deployment.peak_kv_share)},
            {"preemptions", deployment.preemptions},
            {"mean_replicas", deployment.mean_replicas},
            {"prefix_hit_share", or_null(deployment.prefix_hit_share)}};
  Json& by_tier = json["prefix_hits_by_tier"];
  for (const auto& [tier, share] : deployment.hits_by_tier)
    by_tier[std::string{memory_tier_names.at(static_cast<std::size_t>(tier))}] = share;
  json.update(to_json(deployment.basis));
  return json;
}

Json traffic_json(const TrafficSummary& traffic) {
  if (traffic.training)
    return {{"steps", traffic.transfers},
            {"step_time_s", metric_json(traffic.duration)},
            {"overloaded", traffic.overloaded}};
  return {{"transfers", traffic.transfers},
          {"bytes", traffic.bytes.value},
          {"duration_s", metric_json(traffic.duration)},
          {"overloaded", traffic.overloaded}};
}

Json power_json(const PowerSummary& power) {
  Json parts;
  for (std::size_t part = 0; part < power_part_names.size(); ++part)
    parts[std::string{power_part_names.at(part)}] = power.mean_w_by_part.at(part);
  return {{"energy_j", power.energy_j},
          {"joules_per_token", or_null(power.joules_per_token)},
          {"joules_per_request", or_null(power.joules_per_request)},
          {"mean_w", power.mean_w},
          {"mean_w_by_part", parts},
          {"in_use_w", power.in_use_w},
          {"pue", power.pue},
          {"peak_w", power.peak_w},
          {"peak_rack_w", power.peak_rack_w},
          {"budget_w", or_null(power.budget_w)},
          {"headroom", or_null(power.headroom)},
          {"nodes_not_counted", power.nodes_not_counted}};
}

Json heat_json(const HeatSummary& heat) {
  return {{"hottest_device", heat.hottest_device},
          {"die_c", heat.die_c},
          {"hbm_c", heat.hbm_c},
          {"throttled_devices", heat.throttled_devices}};
}

Json cost_json(const CostSummary& cost) {
  Json json{{"usd", cost.usd},
            {"usd_per_hour", cost.usd_per_hour},
            {"hardware_usd_per_hour", or_null(cost.hardware_usd_per_hour)},
            {"energy_usd_per_hour", or_null(cost.energy_usd_per_hour)},
            {"usd_per_million_tokens", or_null(cost.usd_per_million_tokens)},
            {"usd_per_million_requests", or_null(cost.usd_per_million_requests)},
            {"estimated", cost.estimated},
            {"price_range", Json::array({cost.price_range.low, cost.price_range.high})},
            {"unpriced", cost.unpriced}};
  for (const CostScope& scope : cost_scopes) json[scope.name] = to_json(cost.*scope.member);
  return json;
}

Json plan_json(const DeploymentPlan& plan) {
  Json memory;
  if (const std::optional<MemoryFit>& fit = plan.memory) {
    memory = {{"device_bytes", fit->device.value},
              {"weight_bytes", fit->weights.value},
              {"kv_cache_bytes", fit->kv_cache.value},
              {"kv_cache_tokens", fit->kv_tokens},
              {"longest_request_tokens", fit->longest_request},
              {"reserved_bytes", fit->reserved.value},
              {"host_table_bytes", fit->host_tables.value},
              {"parameters", fit->parameters},
              {"kv_bytes_per_token", fit->kv_per_token.value},
              {"state_bytes_per_sequence", fit->state_per_sequence.value}};
  }
  Json full_batch;
  if (const std::optional<PassPlan>& pass = plan.pass) {
    memory = {{"device_bytes", pass->device.value},
              {"weight_bytes", pass->weights.value},
              {"activation_bytes", pass->activations.value},
              {"parameters", pass->parameters}};
    full_batch = {
        {"requests", pass->batch},           {"tokens", pass->tokens ? Json(*pass->tokens) : Json{}},
        {"kernels", pass->launches},         {"flops", pass->flops.value},
        {"memory_bytes", pass->moved.value}, {"time_s", pass->time.total().seconds()}};
    for (std::size_t cause = 0; cause < cause_count; ++cause)
      full_batch["causes_s"][cause_names.at(cause)] = pass->time.seconds().at(cause);
  }
  return {
      {"model", plan.model},
      {"device", plan.device},
      {"replicas", plan.replicas},
      {"memory", memory},
      {"full_batch", full_batch},
      {"exchange",
       plan.exchange.empty() ? Json() : Json{{"prefill", plan.exchange}, {"decode", plan.decode_exchange}}},
      {"capacity_per_s", or_null(plan.capacity_per_s)},
      {"offered_per_s", or_null(plan.offered_per_s)}};
}

template <class Item>
Json by_name(const std::vector<Item>& items, Json (*convert)(const Item&)) {
  Json json = Json::object();
  for (const Item& item : items) json[item.name] = convert(item);
  return json;
}

Json parts_json(const std::vector<BusyPart>& parts) {
  Json json = Json::array();
  for (const BusyPart& part : parts) json.push_back({{"name", part.name}, {"utilisation", part.utilisation}});
  return json;
}

}  // namespace

Json json_document(std::string_view kind) { return {{"format", json_format}, {"kind", kind}}; }

Json to_json(const RunResult& result) {
  Json json = json_document("run");
  json["seed"] = result.seed;
  json["simulated_s"] = result.simulated_s;
  json["lead_in_s"] = result.lead_in_s;
  json["events"] = result.events;
  json["warnings"] = result.warnings;
  json["workloads"] = by_name(result.workloads, workload_json);
  json["deployments"] = by_name(result.deployments, deployment_json);
  json["traffic"] = by_name(result.traffic, traffic_json);
  json["busiest_links"] = parts_json(result.busiest_links);
  json["busiest_devices"] = parts_json(result.busiest_devices);
  json["power"] = result.power ? power_json(*result.power) : Json();
  json["heat"] = result.heat ? heat_json(*result.heat) : Json();
  json["cost"] = result.cost ? cost_json(*result.cost) : Json();
  return json;
}

Json to_json(const Plan& plan) {
  Json json = json_document("check");
  json["warnings"] = plan.warnings;
  json["deployments"] = by_name(plan.deployments, plan_json);
  return json;
}

Json to_json(const TokenCost& cost) {
  Json json;
  for (std::size_t figure = 0; figure < TokenCost::names.size(); ++figure)
    json[TokenCost::names.at(figure)] = or_null(cost.figures().at(figure));
  return json;
}

Json to_json(const DeviceBasis& basis) {
  return {{"device", basis.device}, {"calibration", basis.word()}, {"calibration_reason", basis.reason}};
}

Json to_json(const Node& node) {
  if (node.is_null()) return {};
  if (node.is_scalar()) {
    const Json parsed = Json::parse(node.text, nullptr, /*allow_exceptions=*/false);
    return parsed.is_number() || parsed.is_boolean() ? parsed : Json(node.text);
  }
  Json json = node.is_map() ? Json::object() : Json::array();
  for (const Node& child : node.children) {
    if (node.is_map()) {
      json[child.key] = to_json(child);
    } else {
      json.push_back(to_json(child));
    }
  }
  return json;
}

std::string json_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string json_text(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string json_text(const RunResult& result) { return json_text(to_json(result)); }

}  // namespace racksim
