#include "sim/study/frontier/frontier.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/core/mapped.hpp"
#include "sim/core/text.hpp"
#include "sim/output/cost_report.hpp"
#include "sim/study/frontier/point_json.hpp"
#include "sim/study/frontier/search.hpp"

namespace racksim::frontier {
namespace {

/// With more devices than are allowed.
std::string smallest_that_fits(const Contender& contender) {
  constexpr std::int64_t many_devices = 256;
  Options wider = contender.options();
  wider.space.max_devices = std::max(many_devices, wider.space.max_devices.value());
  const Contender larger = contender.with(wider);
  if (!larger.misfit().empty()) return "";
  const std::vector<Candidate> all = list_candidates(larger, {}).all;
  const auto smallest = std::ranges::min_element(all, {}, &Candidate::devices);
  if (smallest == all.end()) return "";
  return fmt::format("; the smallest that fits takes {}, as {}", counted(smallest->devices, "device"),
                     describe_parallel(smallest->setting.layout.back()));
}

std::string nothing_fits(const Contender& contender, const std::string& reason) {
  return fmt::format("no layout fits on {}{}{}{}",
                     counted(contender.options().space.max_devices.value(), "device"),
                     reason.empty() ? "" : ": ", reason, smallest_that_fits(contender));
}

std::string why_empty(const Contender& contender, const Front& front) {
  if (!front.nearest_miss)
    return nothing_fits(contender, front.left_out.empty() ? "" : front.left_out.begin()->second);
  const WorkloadSummary& workload = front.nearest_miss->workload();
  if (std::isfinite(front.nearest_miss->standing.ttft_ratio) || workload.reasons.empty())
    return "no layout meets the limit on TTFT";
  return fmt::format(
      "every layout loses requests; the nearest loses {} of {}, mostly as {}",
      format_count(workload.offered - workload.count(Outcome::completed)), format_count(workload.offered),
      std::ranges::max_element(workload.reasons, {}, [](const auto& each) { return each.second; })->first);
}

void add_question(const Contender& contender, const Load& load, Json& json) {
  const LlmSpec& llm = contender.llm();
  json["model"] = llm.shard.shape.name;
  json["engine"] = llm.engine.name;
  json["weights"] = name_of(llm.shard.weights.precision);
  json["input_tokens"] = load.input;
  json["output_tokens"] = load.output;
  json["whole_copies"] = sharing_of(contender).whole_copies;
  json["devices_in_copy"] = contender.platform().devices_in_copy();
  for (const Objective& objective : contender.sample().workloads.front().slo.objectives) {
    json["slo"].push_back({{"metric", metric_names.at(static_cast<std::size_t>(objective.metric))},
                           {"percentile", objective.percentile},
                           {"limit_s", objective.limit_s}});
  }
}

void add_warnings(const Front& front, Json& warnings) {
  for (const Point& point : front.points) {
    for (const std::string& warning : point.result.warnings) {
      if (std::ranges::count(warnings, Json(warning)) == 0) warnings.push_back(warning);
    }
  }
}

/// What today's front and a mature one both have.
Json findings(const Contender& contender, const Front& front) {
  const auto json_of = [&](const std::optional<Point>& point) {
    return point ? point_json(*point, contender.platform()) : Json();
  };
  Json json{{"points", mapped(front.points, json_of)}, {"under_slo", nullptr}};
  for (std::size_t per = 0; front.most_load.front() && per < per_names.size(); ++per) {
    Json& best = json["under_slo"][std::string{per_names.at(per)}] = json_of(front.most_load.at(per));
    if (best.is_null()) continue;
    // A slower system would not only serve these clients more slowly, but miss the SLO with them.
    const Json sure = json_of(front.most_sure_load.at(per));
    const std::string figure{load_names.at(per)};
    if (Json& band = best["band90"][figure]; !band.is_null())
      band[0] = sure.is_null() ? Json(0.0) : std::min(band[0], sure["band90"][figure][0]);
  }
  json["nearest_miss"] = json_of(front.nearest_miss);
  json["why_empty"] = front.points.empty() ? Json(why_empty(contender, front)) : Json();
  json["candidates"] = front.candidates;
  json["runs"] = front.runs;
  return json;
}

/// As little as tells it from the others.
std::string name_among(const Contender& contender, const std::deque<Contender>& all) {
  const SweepPoint& point = contender.point();
  std::vector<std::string> parts;
  if (point.case_name.empty() || contender.options().systems.size() > 1) parts.push_back(contender.system());
  if (!point.case_name.empty()) parts.push_back(point.case_name);
  std::set<std::string> of_cases;
  for (const SweepPoint& each : contender.given().sweep().cases) {
    for (const Change& change : each.changes) of_cases.insert(change.path);
  }
  for (const Change& change : point.changes) {
    const bool names_system = change.path == "system" || change.path == "system.preset";
    if (of_cases.contains(change.path) || all.size() == 1 || (names_system && change.value.is_scalar()))
      continue;
    const std::size_t last = change.path.rfind('.');
    const std::size_t before = last == std::string::npos ? last : change.path.rfind('.', last - 1);
    parts.push_back(fmt::format("{} {}", change.path.substr(before + 1), to_inline_yaml(change.value)));
  }
  return join(parts);
}

}  // namespace

Json search_front(const Contender& contender, const Experiment& experiment) {
  Json json{{"name", ""},
            {"system", contender.system()},
            {"case", contender.point().case_name},
            {"parameters", Json::object()}};
  for (const Change& change : contender.point().changes)
    json["parameters"][change.path] = to_json(change.value);
  for (const char* key :
       {"model", "engine", "weights", "input_tokens", "output_tokens", "whole_copies", "devices_in_copy"})
    json[key] = nullptr;
  json["slo"] = Json::array();
  Json warnings = contender.warnings();
  Json mature;
  Front front;
  if (const std::string misfit = contender.misfit(); misfit.empty()) {
    const std::optional<SweepPoint> projected = contender.mature_point();
    front = find_front(contender, experiment.stage(0, projected ? 0.5 : 1));
    add_question(contender, front.load, json);
    for (const std::string& warning : contender.sample().warnings) warnings.push_back(warning);
    add_warnings(front, warnings);
    if (projected) {
      const Contender later = contender.at(*projected);
      mature = findings(later, find_front(later, experiment.stage(0.5, 1)));
    }
  } else {
    front.left_out.emplace("any layout", misfit);
  }
  json.update(findings(contender, front));
  const CostSummary* cost = front.points.empty() ? nullptr : front.points.front().cost();
  json["price_is_estimate"] = cost != nullptr ? Json(cost->estimated) : Json();
  json["price_notes"] = cost != nullptr ? price_caveats(*cost) : std::vector<std::string>{};
  if (cost == nullptr && !front.points.empty()) {
    json["price_notes"].push_back(
        "There are no dollars, because the accelerators have no price. Any price of your own, even of "
        "energy, replaces a preset's estimate.");
  }
  json["mature"] = std::move(mature);
  json["left_out"] = front.left_out;
  json["warnings"] = std::move(warnings);
  return json;
}

Json frontier_document(const std::deque<Contender>& contenders, Json fronts) {
  Json warnings = Json::array();
  for (std::size_t index = 0; index < contenders.size(); ++index) {
    Json& front = fronts.at(index);
    const std::string name = name_among(contenders[index], contenders);
    front["name"] = name;
    for (const Json& warning : front["warnings"])
      warnings.push_back(fmt::format("{}: {}", name, warning.get<std::string>()));
    if (!front["why_empty"].is_null())
      warnings.push_back(fmt::format("{}: {}", name, front["why_empty"].get<std::string>()));
    front.erase("warnings");
  }
  const auto any_price = [&](bool estimated) {
    return std::ranges::any_of(fronts,
                               [&](const Json& front) { return front["price_is_estimate"] == estimated; });
  };
  if (any_price(true) && any_price(false)) warnings.push_back(mixed_prices);
  Json json = json_document("frontier");
  json["workload"] = contenders.front().workload();
  json["max_devices"] = contenders.front().options().space.max_devices.value();
  json["fronts"] = std::move(fronts);
  json["warnings"] = std::move(warnings);
  return json;
}

}  // namespace racksim::frontier
