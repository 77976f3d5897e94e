#include "sim/study/ranges/winner.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace racksim::ranges {
namespace {

/// Lower is better, and an earlier element outweighs the later ones.
using Standing = std::array<double, 4>;
constexpr std::array<std::string_view, 4> rule_names{"slo", "completed", "goodput", "p99"};

Standing standing_of(const Headline* headline, const std::optional<Reading>& reading) {
  if (headline == nullptr) return {HUGE_VAL};
  if (reading) {
    const std::optional<double> value = headline->value_of(*reading);
    if (!value) return {HUGE_VAL};
    return {reading->is_rate() ? -*value : *value};
  }
  const bool missed = !headline->slo_met.value_or(true);
  // Of two that miss, goodput already counts what they lose.
  const bool loses = !missed && headline->loses_requests;
  return {missed ? 1.0 : 0.0, loses ? 1.0 : 0.0, missed || loses ? -headline->goodput_per_s.value_or(0) : 0,
          headline->p99_s.value_or(HUGE_VAL)};
}

std::vector<std::pair<Standing, std::size_t>> best_first(const Sample& sample, const Headline& headline,
                                                         const std::optional<Reading>& reading) {
  std::vector<std::pair<Standing, std::size_t>> order;
  order.reserve(sample.findings.size());
  for (const auto& finding : sample.findings)
    order.emplace_back(standing_of(finding->find(headline), reading), order.size());
  std::ranges::sort(order);
  return order;
}

/// The logarithm of p99 over goodput.
std::optional<double> handicap(const Headline* headline) {
  if (headline == nullptr) return std::nullopt;
  constexpr double tiny = 1e-12;
  return std::log(std::max(tiny, headline->p99_s.value_or(1 / tiny)) /
                  std::max(tiny, headline->goodput_per_s.value_or(1)));
}

}  // namespace

Contest::Contest(const RangeStudy& study, Headline of, std::optional<Reading> by)
    : headline{std::move(of)},
      reading{std::move(by)},
      winner{winner_in(study.given)},
      upsets{study.samples(true)} {
  std::erase_if(upsets, [&](const Sample* sample) { return winner_in(*sample) == winner; });
}

std::optional<std::size_t> Contest::winner_in(const Sample& sample) const {
  const auto order = best_first(sample, headline, reading);
  if (order.at(0).first == order.at(1).first) return std::nullopt;
  return order.front().second;
}

std::string_view deciding_rule(const RangeStudy& study, const Headline& headline) {
  const auto order = best_first(study.given, headline, std::nullopt);
  std::size_t rule = 0;
  while (rule + 1 < rule_names.size() && order.at(0).first.at(rule) == order.at(1).first.at(rule)) ++rule;
  return rule_names.at(rule);
}

std::vector<Headline> shared_headlines(const RangeStudy& study) {
  std::vector<Headline> shared = study.given.findings.front()->headlines;
  std::erase_if(shared, [&](const Headline& headline) {
    return std::ranges::any_of(study.given.findings,
                               [&](const auto& finding) { return finding->find(headline) == nullptr; });
  });
  return shared;
}

std::vector<CornerObjective> against_the_winners(const RangeStudy& study) {
  std::vector<CornerObjective> objectives;
  for (const Headline& headline : shared_headlines(study)) {
    const std::optional<std::size_t> winner = Contest{study, headline}.winner;
    for (std::size_t rival = 0; winner && rival < study.scenarios.size(); ++rival) {
      if (rival == *winner) continue;
      objectives.push_back(
          {fmt::format("corner for {} in {}", study.scenarios[rival], headline.name),
           [headline, rival, leader = *winner](const Sample& sample) -> std::optional<double> {
             const std::optional<double> own = handicap(sample.findings[rival]->find(headline));
             const std::optional<double> theirs = handicap(sample.findings[leader]->find(headline));
             if (!own || !theirs) return std::nullopt;
             return *theirs - *own;
           }});
    }
  }
  return objectives;
}

}  // namespace racksim::ranges
