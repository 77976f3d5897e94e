#include "sim/study/calibrate/validation.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <fmt/core.h>

namespace racksim::calibrate {
namespace {

constexpr std::size_t most_folds = 5;

using Rows = std::vector<std::size_t>;

/// Nothing if some fold would leave too little to fit to.
std::vector<Rows> folds_by(const Problem& problem, std::size_t grouping) {
  std::map<std::string, std::size_t> places;
  for (const FitRow& row : problem.rows) places[row.groups[grouping]];
  for (std::size_t place = 0; auto& group : places) group.second = place++ % most_folds;
  std::vector<Rows> folds(std::min(places.size(), most_folds));
  for (std::size_t row = 0; row < problem.rows.size(); ++row)
    folds[places[problem.rows[row].groups[grouping]]].push_back(row);
  const std::size_t least_kept = std::max(least_rows_for_a_key, problem.rows.size() / 4);
  const auto too_large = [&](const Rows& fold) { return problem.rows.size() - fold.size() < least_kept; };
  return std::ranges::any_of(folds, too_large) ? std::vector<Rows>{} : folds;
}

/// For each row, the error of each observation.
using Errors = std::vector<std::vector<double>>;

void predict_into(Errors& errors, const Problem& problem, const KeyValues& values, const Rows& rows) {
  constexpr double error_of_a_failed_run = 1;
  errors.resize(problem.rows.size());
  const std::vector<double> seconds = problem.predict(values, rows);
  for (std::size_t index = 0; const std::size_t row : rows) {
    for (const Observation& each : problem.rows[row].observations) {
      const double ratio = seconds[index++] / each.seconds;
      errors[row].push_back(std::isnan(ratio) ? error_of_a_failed_run
                                              : std::abs((each.is_rate ? 1 / ratio : ratio) - 1));
    }
  }
}

ErrorSpread spread_of(std::vector<double> errors) {
  std::ranges::sort(errors);
  const auto at = [&](double fraction) {
    const double place = fraction * static_cast<double>(errors.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(errors[below], errors[std::min(below + 1, errors.size() - 1)],
                     place - std::floor(place));
  };
  return {at(0.5), at(0.9)};
}

struct Tally {
  std::vector<double> before;
  std::vector<double> fitted;
  std::vector<double> held_out;

  [[nodiscard]] ErrorLine line(const std::string& name) const {
    return {name, before.size(), spread_of(before), spread_of(fitted), spread_of(held_out)};
  }
};

}  // namespace

std::string CrossValidation::what_was_held_out() const {
  if (grouping.empty()) return fmt::format("every {}th row", folds);
  return groups.size() == folds ? "each " + grouping : fmt::format("every {}th {}", folds, grouping);
}

CrossValidation cross_validate(const Problem& problem, const Fit& fit, const KeyValues& written) {
  CrossValidation validation;
  std::vector<Rows> folds;
  std::size_t grouping = 0;
  for (; grouping < problem.groupings.size(); ++grouping) {
    folds = folds_by(problem, grouping);
    if (folds.empty()) continue;
    validation.grouping = problem.groupings[grouping];
    break;
  }
  Rows all(problem.rows.size());
  std::iota(all.begin(), all.end(), 0);
  if (folds.empty()) {
    folds.resize(std::min(all.size(), most_folds));
    for (const std::size_t row : all) folds[row % folds.size()].push_back(row);
  }
  validation.folds = folds.size();

  KeyValues present;
  for (const FitKey& key : problem.keys) present.push_back(key.present);
  Errors before;
  Errors fitted;
  Errors held_out;
  predict_into(before, problem, present, all);
  predict_into(fitted, problem, written, all);
  for (const Rows& fold : folds) predict_into(held_out, problem, fit.without(fold), fold);

  Tally whole;
  std::map<std::string, Tally> metrics;
  std::map<std::string, Tally> groups;
  for (const std::size_t row : all) {
    for (std::size_t index = 0; index < before[row].size(); ++index) {
      std::vector<Tally*> tallies{&whole,
                                  &metrics[std::string{problem.rows[row].observations[index].metric}]};
      if (!validation.grouping.empty()) tallies.push_back(&groups[problem.rows[row].groups[grouping]]);
      for (Tally* tally : tallies) {
        tally->before.push_back(before[row][index]);
        tally->fitted.push_back(fitted[row][index]);
        tally->held_out.push_back(held_out[row][index]);
      }
    }
  }
  validation.all = whole.line("all");
  for (const auto& [name, tally] : metrics) validation.metrics.push_back(tally.line(name));
  for (const auto& [name, tally] : groups) validation.groups.push_back(tally.line(name));
  return validation;
}

}  // namespace racksim::calibrate
