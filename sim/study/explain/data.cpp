#include <cmath>
#include <functional>

#include <nlohmann/json.hpp>

#include "sim/core/text.hpp"
#include "sim/output/json.hpp"
#include "sim/output/json_values.hpp"
#include "sim/study/explain/report.hpp"
#include "sim/study/explain/verdict.hpp"

namespace racksim::explain {
namespace {

std::string name_of(Effect effect) { return std::string{effect_names.at(static_cast<std::size_t>(effect))}; }

void add_score(Json& json, const Score& score) {
  json["p99_s"] = or_null(score.p99_s);
  json["p50_s"] = or_null(score.p50_s);
  json["goodput_per_s"] = or_null(score.goodput_per_s);
  json["offered"] = score.offered;
  json["lost"] = score.lost;
  json["slo_met"] = or_null(score.slo_met);
  json["overloaded"] = score.overloaded;
}

Json causes_json(const CauseSeconds& causes) {
  Json json;
  for (std::size_t cause = 0; cause < cause_count; ++cause)
    json[std::string{cause_names.at(cause)}] = causes.at(cause);
  return json;
}

Json profile_json(const Profile& profile) {
  if (profile.requests == 0) return {};
  return {{"requests", profile.requests},
          {"input_tokens", profile.input_tokens},
          {"output_tokens", profile.output_tokens},
          {"causes_s", causes_json(profile.causes)}};
}

Json tail_json(const Explanation& found) {
  Json json = profile_json(found.anatomy.tail);
  if (json.is_null()) return json;
  json["queue_by_cause_s"] = causes_json(found.waits.queue);
  json["interference_by_cause_s"] = causes_json(found.waits.interference);
  json["traced_causes_s"] = causes_json(found.traced_tail());
  return json;
}

Json gathering_json(const Gathering& set, const std::vector<FaultSign>& faults) {
  Json json{{"replica", nullptr}, {"window", nullptr}, {"faults", Json::array()}};
  for (const FaultSign& fault : faults) {
    json["faults"].push_back({{"name", fault.name},
                              {"where", fault.places},
                              {"occurrences", fault.occurrences},
                              {"start_s", fault.start_s},
                              {"end_s", fault.end_s}});
  }
  if (const std::optional<ReplicaSpot>& spot = set.replica) {
    json["replica"] = {{"deployment", spot->deployment},
                       {"index", spot->index},
                       {"devices", spot->devices},
                       {"share", spot->shares.of_set},
                       {"share_of_all", spot->shares.of_all}};
  }
  if (const std::optional<TimeSpot>& spot = set.window) {
    json["window"] = {{"start_s", spot->start_s},
                      {"end_s", spot->end_s},
                      {"share", spot->shares.of_set},
                      {"share_of_all", spot->shares.of_all}};
  }
  return json;
}

Json suspect_json(const Suspect& suspect) {
  return {{"path", suspect.path},
          {"kind", suspect_kind_names.at(static_cast<std::size_t>(suspect.kind))},
          {"action", suspect.action},
          {"set", suspect.sets}};
}

Json remedy_json(const Remedy& remedy) {
  Json json = suspect_json(remedy.suspect);
  add_score(json, remedy.score);
  json["p99_effect"] = name_of(remedy.change.p99);
  json["lost_effect"] = name_of(remedy.change.lost);
  json["helps"] = remedy.change.helps();
  json["cleared"] = remedy.cleared;
  json["masked"] = remedy.masked;
  json["moves_replicas"] = remedy.moves_replicas;
  return json;
}

}  // namespace

std::string explanation_json(const Scenario& scenario, const Explanation& found) {
  Json json = json_document("explain");
  json["workload"] = found.workload().name;
  json["metric"] = metric_names.at(static_cast<std::size_t>(found.question.metric));
  add_score(json, found.baseline);
  json["verdict"] = join(verdict_of(scenario, found), " ");
  json["best"] = found.best() != nullptr ? Json(found.best()->suspect.path) : Json{};
  for (const char* list : {"blamed", "remedies", "not_tried"}) json[list] = Json::array();
  for (const Remedy& remedy : found.remedies) {
    if (remedy.blamed) json["blamed"].push_back(remedy.suspect.path);
    json["remedies"].push_back(remedy_json(remedy));
  }
  for (const Untried& each : found.untried)
    json["not_tried"].emplace_back(suspect_json(each.suspect))["reason"] = each.reason;
  json["noise"] = {{"runs", placebo_runs},
                   {"p99_factor", std::exp(found.noise.log_p99)},
                   {"lost_share", found.noise.lost_share}};
  json["median"] = profile_json(found.anatomy.median);
  json["tail"] = tail_json(found);
  Json gathers = gathering_json(found.anatomy.slow, found.faults_in_tail);
  gathers["links"] = Json::array();
  for (const LinkSign& link : found.links) {
    gathers["links"].push_back(
        {{"name", link.name}, {"utilisation", link.utilisation}, {"peak_utilisation", link.peak}});
  }
  gathers["devices"] = Json::array();
  for (const DeviceSign& device : found.devices) {
    gathers["devices"].push_back({{"name", device.name},
                                  {"throttled", device.throttled},
                                  {"power_w", device.power_w},
                                  {"die_c", device.die_c},
                                  {"hbm_c", device.hbm_c},
                                  {"ecc_events", device.ecc_events}});
  }
  json["tail_gathers"] = std::move(gathers);
  json["lost_gather"] = gathering_json(found.anatomy.lost, found.faults_in_losses);
  json["result"] = to_json(found.result);
  return json_text(json);
}

Table remedies_table(const Explanation& found) {
  Table table{"remedies"};
  const auto texts = [&](const char* name, const std::function<std::string(const Remedy&)>& read) {
    table.add(name, "text", cells_of(found.remedies, read));
  };
  const auto figures = [&](const char* name, const char* unit, std::optional<double> Score::* figure) {
    table.add(name, unit, cells_of(found.remedies, [&](const Remedy& each) {
                return (each.score.*figure).value_or(NAN);
              }));
  };
  texts("path", [](const Remedy& each) { return each.suspect.path; });
  texts("action", [](const Remedy& each) { return each.suspect.action; });
  figures("p99_s", "s", &Score::p99_s);
  figures("p50_s", "s", &Score::p50_s);
  figures("goodput_per_s", "1/s", &Score::goodput_per_s);
  table.add("lost", "requests", cells_of(found.remedies, [](const Remedy& each) { return each.score.lost; }));
  texts("p99_effect", [](const Remedy& each) { return name_of(each.change.p99); });
  texts("lost_effect", [](const Remedy& each) { return name_of(each.change.lost); });
  table.add("blamed", "1", cells_of(found.remedies, &Remedy::blamed));
  return table;
}

}  // namespace racksim::explain
