#include "sim/study/size/report.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include <fmt/format.h>

#include "sim/core/text.hpp"
#include "sim/output/grid.hpp"
#include "sim/study/size/caveats.hpp"

namespace racksim::sizing {
namespace {

constexpr std::size_t most_listed = 3;

std::int64_t runs_of(const Evaluation& evaluation) {
  return std::ssize(evaluation.verdicts) + std::ssize(evaluation.confirmations);
}

std::string system_cell(const Evaluation& evaluation) {
  return evaluation.copies == 1 ? evaluation.system
                                : fmt::format("{} x {}", evaluation.system, evaluation.copies);
}

std::string ratio_cell(double ratio) {
  return std::isinf(ratio) ? "unbounded" : fmt::format("{:.3f}", ratio);
}

std::string cost_cell(double cost, std::string_view unit) {
  if (std::isnan(cost)) return "n/a";
  // Layouts on one rack differ in the fourth digit.
  return fmt::format("{} {}", cost < 1000 ? fmt::format("{:.4g}", cost) : format_number(cost), unit);
}

std::string section(std::string_view title, const Study& study, const std::vector<std::size_t>& places) {
  if (places.empty()) return {};
  const bool priced = std::ranges::any_of(
      study.evaluations, [](const Evaluation& evaluation) { return evaluation.result.cost.has_value(); });
  std::vector<GridRow> rows{
      {"", "system", "devices", "power", priced ? "price" : "", "SLO ratio", "bound by", "seeds", "layout"}};
  for (const std::size_t place : places) {
    const Evaluation& evaluation = study.evaluations[place];
    const auto met = std::ranges::count_if(evaluation.verdicts, &SloVerdict::meets) +
                     std::ranges::count_if(evaluation.confirmations, &SloVerdict::meets);
    rows.push_back({place == study.winner ? "winner" : (evaluation.meets() ? "meets" : "misses"),
                    system_cell(evaluation), format_count(evaluation.devices),
                    cost_cell(evaluation.cost(Cost::watts) / 1e3, "kW"),
                    priced ? cost_cell(evaluation.cost(Cost::dollars), "USD/h") : "",
                    ratio_cell(evaluation.worst().ratio), evaluation.worst().binding,
                    fmt::format("{}/{}", met, runs_of(evaluation)), describe(evaluation.layout)});
  }
  return fmt::format("\n{}\n{}", title, render_grid(rows));
}

std::string verdict(const Study& study) {
  if (!study.winner) return "No layout that was searched meets the SLOs.\n";
  const Evaluation& winner = study.evaluations[*study.winner];
  const Spread spread = spread_of(winner);
  std::string text = fmt::format(
      "The fewest {} that meet the SLOs: {} on {}, as {}\nIt met them on {}, and then on {} fresh ones. At "
      "worst {} was {} of its limit",
      cost_names.at(static_cast<std::size_t>(study.options.cost)), counted(winner.devices, "device"),
      system_cell(winner), describe(winner.layout), counted(std::ssize(winner.verdicts), "seed"),
      winner.confirmations.size(), winner.worst().binding, ratio_cell(winner.worst().ratio));
  if (spread.interval) {
    text += fmt::format("; the mean ratio is {} [{}, {}]", ratio_cell(spread.mean),
                        ratio_cell(spread.interval->low), ratio_cell(spread.interval->high));
  }
  return text + ".\n";
}

std::string scope(const SystemSearched& system) {
  std::vector<std::string> parts;
  // A key is listed if some design has more than its `usual` value.
  const auto list = [&](std::string_view key, std::int64_t usual, const auto& value_of) {
    std::set<std::int64_t> values;
    for (const Layout& design : system.designs) {
      for (const Pool& pool : design) {
        if (const std::optional<std::int64_t> value = std::invoke(value_of, pool)) values.insert(*value);
      }
    }
    if (!values.empty() && *values.rbegin() > usual)
      parts.push_back(fmt::format("{} {}", key, fmt::join(values, ",")));
  };
  list("tensor", 1, &Pool::tensor);
  list("data", 1, &Pool::data);
  list("pipeline", 1, &Pool::pipeline);
  list("expert", 1, &Pool::expert);
  list("draft", 0, &Pool::draft);
  list("max_batch", 0, &Pool::max_batch);
  list("max_tokens", 1, &Pool::max_tokens);
  if (std::ranges::any_of(system.designs, [](const Layout& each) {
        return std::ranges::count(each, true, &Pool::overlap) > 0;
      }))
    parts.emplace_back("two-batch overlap");
  const auto pooled = std::ranges::count(system.designs, 2U, [](const Layout& each) { return each.size(); });
  parts.push_back(fmt::format("{}, {} with pools", counted(std::ssize(system.designs), "design"), pooled));
  std::string text =
      fmt::format("  {} x {} at most: {}\n", system.name, system.most_copies, join(parts, "; "));
  std::set<std::string> reasons;
  for (const auto& [what, why] : system.skipped) {
    if (reasons.insert(why).second && reasons.size() <= most_listed)
      text += fmt::format("    left out {}: {}\n", what, why);
  }
  if (reasons.size() > most_listed) text += "    --json lists all that was left out\n";
  return text;
}

}  // namespace

std::string size_report(const Study& study) {
  std::string text = verdict(study);
  text += section(fmt::format("The Pareto front of {} against the SLO ratio, which meets at 1 or less",
                              cost_names.at(static_cast<std::size_t>(study.options.cost))),
                  study, study.front);
  std::vector<std::size_t> misses = study.misses;
  misses.resize(std::min(misses.size(), most_listed));
  text += section(study.winner ? "The nearest misses that would cost less" : "The closest", study, misses);
  std::vector<std::size_t> bests;
  for (const SystemSearched& system : study.systems) {
    if (system.best && study.systems.size() > 1) bests.push_back(*system.best);
  }
  text += section("The best on each system that has one", study, bests);

  const std::int64_t runs = summed(study.evaluations, runs_of);
  text += fmt::format("\nSearched for '{}', in {} of {}\n", study.deployment, counted(runs, "run"),
                      counted(std::ssize(study.evaluations), "layout"));
  for (const SystemSearched& system : study.systems) text += scope(system);
  if (std::ranges::any_of(study.evaluations, [](const Evaluation& each) {
        return each.result.cost && each.result.cost->estimated;
      }))
    text += "  Prices from a preset are ESTIMATES.\n";
  return text +
         "  Not searched: precision, engine, routing, admission and placement. The front is only sampled "
         "away "
         "from the winner.\n"
         "  Devices are those in use. Power and price are of the whole system, its idle devices included.\n";
}

}  // namespace racksim::sizing
