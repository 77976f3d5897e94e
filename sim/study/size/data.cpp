#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "sim/output/json.hpp"
#include "sim/study/layouts/layout_json.hpp"
#include "sim/study/size/caveats.hpp"
#include "sim/study/size/report.hpp"

namespace racksim::sizing {
namespace {

using layouts::pool_keys;

Json finite(double value) { return std::isfinite(value) ? Json(value) : Json(); }

Json json_of(const Evaluation& evaluation) {
  Json json{{"layout", describe(evaluation.layout)},
            {"system", evaluation.system},
            {"copies", evaluation.copies},
            {"devices", evaluation.devices},
            {"power_w", finite(evaluation.cost(Cost::watts))},
            {"usd_per_hour", finite(evaluation.cost(Cost::dollars))},
            {"slo_ratio", finite(evaluation.worst().ratio)},
            {"binding", evaluation.worst().binding},
            {"meets_slo", evaluation.meets()}};
  for (const SloVerdict& verdict : evaluation.verdicts) json["slo_ratios"].push_back(finite(verdict.ratio));
  json["confirming_slo_ratios"] = Json::array();
  for (const SloVerdict& verdict : evaluation.confirmations)
    json["confirming_slo_ratios"].push_back(finite(verdict.ratio));
  json.update(fields_of(evaluation.layout));
  return json;
}

Json winner_json(const Evaluation& winner, const RunResult& as_written) {
  Json json = json_of(winner);
  const Spread spread = spread_of(winner);
  json["mean_slo_ratio"] = spread.mean;
  json["ci95"]["mean_slo_ratio"] =
      spread.interval ? Json{spread.interval->low, spread.interval->high} : Json();
  json["marginal"] = spread.interval ? Json(spread.marginal) : Json();
  json["result"] = to_json(as_written);
  return json;
}

}  // namespace

std::string size_json(const Study& study) {
  Json json = json_document("size");
  json["objective"] = cost_names.at(static_cast<std::size_t>(study.options.cost));
  json["deployment"] = study.deployment;
  json["replications"] = study.options.replications;
  json["winner"] =
      study.winner ? winner_json(study.evaluations[*study.winner], study.winner_as_written) : Json();
  json["nearest_miss"] = study.misses.empty() ? Json() : json_of(study.evaluations[study.misses.front()]);
  json["front"] = Json::array();
  for (const std::size_t place : study.front) json["front"].push_back(json_of(study.evaluations[place]));
  for (const SystemSearched& system : study.systems) {
    json["systems"][system.name] = {{"max_copies", system.most_copies},
                                    {"designs", system.designs.size()},
                                    {"best", system.best ? json_of(study.evaluations[*system.best]) : Json()},
                                    {"left_out", system.skipped}};
  }
  json["warnings"] = study.warnings;
  return json_text(json);
}

Table layouts_table(const Study& study) {
  Table table{"layouts"};
  const auto add = [&](std::string name, const char* unit, const auto& cell) {
    table.add(std::move(name), unit, cells_of(study.evaluations, cell));
  };
  const auto place = [&](const Evaluation& evaluation) {
    return static_cast<std::size_t>(&evaluation - study.evaluations.data());
  };
  add("layout", "text", [](const Evaluation& each) { return describe(each.layout); });
  add("system", "text", &Evaluation::system);
  add("copies", "1", &Evaluation::copies);
  add("devices", "1", &Evaluation::devices);
  add("power_w", "W", [](const Evaluation& each) { return each.cost(Cost::watts); });
  add("usd_per_hour", "USD/h", [](const Evaluation& each) { return each.cost(Cost::dollars); });
  add("slo_ratio", "1", [](const Evaluation& each) { return each.worst().ratio; });
  add("binding", "text", [](const Evaluation& each) { return each.worst().binding; });
  add("replications", "1", [](const Evaluation& each) { return each.verdicts.size(); });
  add("meets_slo", "1", [](const Evaluation& each) { return each.meets(); });
  add("on_front", "1", [&](const Evaluation& each) { return std::ranges::count(study.front, place(each)); });
  add("winner", "1", [&](const Evaluation& each) { return place(each) == study.winner; });
  for (const auto& key : pool_keys)
    add(key.first, "1", [&](const Evaluation& each) { return each.layout.back().*key.second; });
  add("overlap", "1", [](const Evaluation& each) { return each.layout.back().overlap == true; });
  add("draft_tokens", "1", [](const Evaluation& each) { return each.layout.back().draft.value_or(0); });
  for (const auto& key : pool_keys) {
    add(std::string{"prefill_"} + key.first, "1",
        [&](const Evaluation& each) { return each.layout.size() > 1 ? each.layout.front().*key.second : 0; });
  }
  add("prefill_overlap", "1",
      [](const Evaluation& each) { return each.layout.size() > 1 && each.layout.front().overlap == true; });
  return table;
}

}  // namespace racksim::sizing
