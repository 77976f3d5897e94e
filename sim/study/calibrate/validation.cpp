#include "sim/study/calibrate/validation.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include <fmt/core.h>

#include "sim/study/calibrate/run_scenarios.hpp"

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

/// For each row, predicted / measured of each observation.
using Ratios = std::vector<std::vector<double>>;

void predict_into(Ratios& ratios, const Problem& problem, const KeyValues& values, const Rows& rows) {
  constexpr double ratio_of_a_failed_run = 2;
  ratios.resize(problem.rows.size());
  const std::vector<double> seconds = problem.predict(values, rows);
  for (std::size_t index = 0; const std::size_t row : rows) {
    for (const Observation& each : problem.rows[row].observations) {
      const double ratio = seconds[index++] / each.seconds;
      ratios[row].push_back(std::isnan(ratio) ? ratio_of_a_failed_run
                                              : std::pow(ratio, each.is_rate ? -1 : 1));
    }
  }
}

Ratios predict_held_out(const Problem& problem, const Fit& fit, const std::vector<Rows>& folds,
                        const std::function<void(const KeyValues&)>& on_fold = {}) {
  Ratios ratios;
  for (const Rows& fold : folds) {
    const KeyValues values = fit.without(fold);
    predict_into(ratios, problem, values, fold);
    if (on_fold) on_fold(values);
  }
  return ratios;
}

template <class Measure>
double quantile_of(std::vector<double> ratios, double fraction, Measure measure) {
  std::ranges::transform(ratios, ratios.begin(), measure);
  std::ranges::sort(ratios);
  const double place = fraction * static_cast<double>(ratios.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(ratios[below], ratios[std::min(below + 1, ratios.size() - 1)], place - std::floor(place));
}

struct Tally {
  std::vector<double> before;
  std::vector<double> fitted;
  std::vector<double> held_out;

  [[nodiscard]] ErrorLine line(const std::string& name) const {
    return {name, before.size(), spread_of(before), spread_of(fitted), spread_of(held_out)};
  }
};

struct Predictions {
  Ratios before;
  Ratios fitted;
  Ratios held_out;

  /// The lines by the name that `name_of` gives each row's observations.
  template <class Name>
  [[nodiscard]] std::vector<ErrorLine> lines(Name name_of) const {
    std::map<std::string, Tally> tallies;
    for (std::size_t row = 0; row < before.size(); ++row) {
      for (std::size_t index = 0; index < before[row].size(); ++index) {
        Tally& tally = tallies[std::string{name_of(row, index)}];
        tally.before.push_back(before[row][index]);
        tally.fitted.push_back(fitted[row][index]);
        tally.held_out.push_back(held_out[row][index]);
      }
    }
    std::vector<ErrorLine> found;
    found.reserve(tallies.size());
    for (const auto& [name, tally] : tallies) found.push_back(tally.line(name));
    return found;
  }
};

/// Nothing if any of its figures has too few runs. A run that is given little weight is taken as broken.
std::optional<ErrorBand> band_of(const Problem& problem, const Ratios& held_out, const std::string& engine) {
  constexpr std::size_t least_values = 100;
  constexpr double least_weight = 0.1;
  std::array<std::vector<double>, ErrorBand::names.size()> ratios;
  for (std::size_t row = 0; row < held_out.size(); ++row) {
    const TargetedRow& run = problem.rows[row].row;
    if (!run.stack || run.measurement->number_or("weight", 1) < least_weight) continue;
    if (!engine.empty() && run.stack->engine != engine) continue;
    for (std::size_t index = 0; const Observation& each : problem.rows[row].observations)
      ratios.at(band_index(each.metric)).push_back(held_out[row][index++]);
  }
  ErrorBand band;
  for (std::size_t index = 0; index < ratios.size(); ++index) {
    if (ratios.at(index).size() < least_values) return std::nullopt;
    const auto measured_over_predicted = [](double ratio) { return 1 / ratio; };
    band.ranges.at(index) = {std::min(1.0, quantile_of(ratios.at(index), 0.05, measured_over_predicted)),
                             std::max(1.0, quantile_of(ratios.at(index), 0.95, measured_over_predicted))};
    // Fewer stacks report their tails, which are not likely to be surer than their means.
    if (ErrorBand::names.at(index).ends_with("_tail")) band.ranges.at(index).cover(band.ranges.at(index - 1));
  }
  return band;
}

void add_bands(CrossValidation& validation, const Problem& problem, const Ratios& held_out,
               const std::string& name) {
  // An engine has run on too few runtimes to tell how it does on a new one.
  const bool by_engine = name != "engine" && name != "runtime";
  std::set<std::string> engines{""};
  for (const FitRow& row : problem.rows)
    engines.insert(row.row.stack && by_engine ? row.row.stack->engine : "");
  for (const std::string& engine : engines) {
    if (const auto band = band_of(problem, held_out, engine)) validation.bands[engine][name] = *band;
  }
}

}  // namespace

ErrorSpread spread_of(const std::vector<double>& ratios) {
  const auto size = [](double ratio) { return std::abs(ratio - 1); };
  return {quantile_of(ratios, 0.5, size), quantile_of(ratios, 0.9, size),
          quantile_of(ratios, 0.5, std::identity{}) - 1};
}

std::string CrossValidation::what_was_held_out() const {
  if (grouping.empty()) return fmt::format("every {}th row", folds);
  return groups.size() == folds ? "each " + grouping : fmt::format("every {}th {}", folds, grouping);
}

CrossValidation cross_validate(const Problem& problem, const Fit& fit, const KeyValues& written,
                               const Progress& on_progress) {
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
  validation.least = validation.most = written;
  const auto widen = [&](const KeyValues& values) {
    std::ranges::transform(validation.least, values, validation.least.begin(), std::ranges::min);
    std::ranges::transform(validation.most, values, validation.most.begin(), std::ranges::max);
  };
  Predictions found{.held_out = predict_held_out(problem, fit, folds, widen)};
  predict_into(found.before, problem, present, all);
  predict_into(found.fitted, problem, written, all);
  const auto metric_of = [&](std::size_t row, std::size_t index) {
    return problem.rows[row].observations[index].metric;
  };
  validation.all = found.lines([](std::size_t /*row*/, std::size_t /*index*/) { return "all"; }).front();
  validation.metrics = found.lines(metric_of);
  if (!validation.grouping.empty())
    validation.groups = found.lines(
        [&](std::size_t row, std::size_t /*index*/) { return problem.rows[row].groups[grouping]; });
  for (const std::size_t row : all) {
    const TargetedRow& run = problem.rows[row].row;
    for (std::size_t index = 0; run.stack && index < found.fitted[row].size(); ++index)
      validation.values.push_back({run.measurement->origin, metric_of(row, index), found.fitted[row][index],
                                   found.held_out[row][index]});
  }

  for (std::size_t other = grouping; problem.measures_bands && other < problem.groupings.size(); ++other) {
    on_progress(real(other + 1) / real(problem.groupings.size() + 1));
    folds = folds_by(problem, other);
    if (folds.empty()) continue;
    if (other != grouping) found.held_out = predict_held_out(problem, fit, folds);
    const std::string name{problem.groupings[other]};
    validation.by_grouping[name] = found.lines(metric_of);
    add_bands(validation, problem, found.held_out, name);
  }
  return validation;
}

}  // namespace racksim::calibrate
