#include "sim/study/calibrate/fit.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "sim/core/hash.hpp"
#include "sim/study/calibrate/least_squares.hpp"

namespace racksim::calibrate {
namespace {

constexpr double loss_scale = 0.05;
constexpr double failed_run_error = 3;
constexpr double least_movement = 0.005;  ///< Of a prediction, for a factor of e in the key.
constexpr double widest_step = 1.5;

/// Some published runs are of broken set-ups, and a few such must not pull a constant far.
Loss loss_of(const Problem& problem) {
  return problem.simulated ? Loss{Loss::Kind::cauchy, 3 * loss_scale} : Loss{Loss::Kind::soft_l1, loss_scale};
}

double within(double value, const Bounds& bounds) {
  return std::clamp(value, bounds.least * (bounds.least_allowed ? 1 : 1 + 1e-6), bounds.most);
}

double difference(double after, double before) {
  return after == failed_run_error || before == failed_run_error ? 0 : after - before;
}

/// One observation's error after steps in the keys' logarithms. A time is taken as a sum of parts, each in
/// proportion to one key or to its inverse, and a slope as the share of that part. Where the shares add up to
/// more than one, it is such a sum to a power.
struct Surrogate {
  double error = 0;
  std::vector<std::pair<std::size_t, double>> slopes;  ///< By the key's place, without the zeros.

  double operator()(std::span<const double> steps, std::span<double> gradient) const {
    double shares = 0;
    double growth = 0;
    for (const auto& [key, slope] : slopes) {
      const double factor = std::exp(slope > 0 ? steps[key] : -steps[key]);
      shares += std::abs(slope);
      growth += std::abs(slope) * (factor - 1);
      gradient[key] = slope * factor;
    }
    const double power = std::max(shares, 1.0);
    for (const auto& [key, slope] : slopes) gradient[key] /= 1 + growth / power;
    return error + power * std::log1p(growth / power);
  }
};

}  // namespace

Fit::Fit(const Problem& problem, Progress on_progress)
    : problem_{&problem}, on_progress_{std::move(on_progress)} {
  for (std::size_t row = 0; row < problem.rows.size(); ++row) {
    every_row_.push_back(row);
    first_of_.push_back(row_of_.size());
    for (const Observation& each : problem.rows[row].observations) {
      row_of_.push_back(row);
      measured_.push_back(each.seconds);
      weights_.push_back(each.weight);
    }
  }
  first_of_.push_back(row_of_.size());
  KeyValues present;
  for (std::size_t key = 0; key < problem.keys.size(); ++key) {
    const FitKey& each = problem.keys[key];
    present.push_back(each.present);
    rows_of_.push_back(each.rows.empty() ? every_row_ : each.rows);
    starts_.push_back(each.start > 0 ? within(each.start, each.bounds) : start_from_zero(key));
    if (starts_.back() > 0) fitted_.push_back(key);
  }
  KeyValues values = present;
  // Simulations are slow, so their search begins at the present values, wherever it is pulled to.
  for (const std::size_t key : fitted_) {
    if (!problem.simulated || present[key] == 0) values[key] = starts_[key];
  }
  last_ = settle(std::move(values), fitted_, weights_, present);
}

KeyValues Fit::without(const std::vector<std::size_t>& held_out) const {
  Series weights = weights_;
  for (std::size_t index = 0; index < weights.size(); ++index) {
    if (std::ranges::binary_search(held_out, row_of_[index])) weights[index] = 0;
  }
  // A key that only the rows left out determine must not keep what they taught it.
  KeyValues unfitted = last_.values;
  KeyValues values = last_.values;
  for (const std::size_t key : fitted_) {
    unfitted[key] = problem_->keys[key].start;
    values[key] = starts_[key];
  }
  Keys keys = fitted_;
  if (!problem_->simulated) return settle(std::move(values), keys, weights, unfitted).values;
  std::erase_if(
      keys, [&](std::size_t key) { return rows_moved(last_.jacobian[key], weights) < least_rows_for_a_key; });
  if (keys.empty()) return unfitted;
  values = propose(last_, keys, weights, 3 * widest_step);
  for (const std::size_t key : keys) unfitted[key] = values[key];
  return unfitted;
}

/// Zero has no logarithm, so such a key starts at the least value that moves some of a few rows by 5%.
double Fit::start_from_zero(std::size_t key) const {
  constexpr std::size_t tried_rows = 12;
  std::vector<std::size_t> rows;
  const Rows& own = rows_of_[key];
  const std::size_t stride = problem_->simulated ? 1 + own.size() / tried_rows : 1;
  for (std::size_t place = 0; place < own.size(); place += stride) rows.push_back(own[place]);
  KeyValues values;
  for (const FitKey& each : problem_->keys) values.push_back(each.start);
  const Series before = problem_->predict(values, rows);
  const FitKey& fitted = problem_->keys[key];
  const bool time = fitted.dimension == Dimension::time;
  const double most = std::min(fitted.bounds.most, time ? 1 : 1e15);
  for (values[key] = time ? 1e-9 : 1e-3; values[key] <= most; values[key] *= 4) {
    const Series after = problem_->predict(values, rows);
    std::size_t moved = 0;
    for (std::size_t index = 0; index < after.size(); ++index)
      moved += std::abs(std::log(after[index] / before[index])) > loss_scale ? 1 : 0;
    // One percentile can jump at any change.
    if (moved > (problem_->simulated ? after.size() / 8 : 0)) return values[key];
  }
  return 0;
}

Fit::Series Fit::errors_at(const KeyValues& values, const Rows& rows, bool roughly) const {
  const Series predicted = (roughly ? problem_->predict_roughly : problem_->predict)(values, rows);
  Series errors(measured_.size());
  for (std::size_t next = 0; const std::size_t row : rows) {
    for (std::size_t index = first_of_[row]; index < first_of_[row + 1]; ++index) {
      const double error = std::log(predicted[next++] / measured_[index]);
      errors[index] = std::isfinite(error) ? error : failed_run_error;
    }
  }
  return errors;
}

/// Toward the start. The runs of one benchmark share their errors, so more of them must not overrule it.
double Fit::prior_weight(std::size_t key) const {
  constexpr double runs_for_each_pull = 20;
  const Rows& rows = problem_->keys[key].rows;
  const double runs = problem_->simulated ? real(rows.empty() ? every_row_.size() : rows.size()) : 0;
  // Speeds multiply one another, so the runs alone would let them drift apart.
  const double firmness = problem_->simulated && problem_->keys[key].dimension == Dimension::share ? 2 : 1;
  return firmness * loss_scale * std::sqrt(std::max(1.0, runs / runs_for_each_pull));
}

double Fit::cost(const Point& point, const Keys& keys, const Series& weights) const {
  double sum = 0;
  for (std::size_t index = 0; index < weights.size(); ++index)
    sum += weights[index] * robust_loss(point.errors[index], loss_of(*problem_));
  for (const std::size_t key : keys)
    sum += std::pow(prior_weight(key) * std::log(point.values[key] / starts_[key]), 2);
  return sum;
}

std::vector<Fit::Keys> Fit::independent_sets(const Keys& keys) const {
  std::vector<Keys> sets;
  std::vector<std::vector<bool>> taken;
  for (const std::size_t key : keys) {
    const auto is_free = [&](const std::vector<bool>& rows) {
      return std::ranges::none_of(rows_of_[key], [&](std::size_t row) { return rows[row]; });
    };
    const auto set = static_cast<std::size_t>(std::ranges::find_if(taken, is_free) - taken.begin());
    if (set == sets.size()) {
      sets.emplace_back();
      taken.emplace_back(every_row_.size());
    }
    sets[set].push_back(key);
    for (const std::size_t row : rows_of_[key]) taken[set][row] = true;
  }
  return sets;
}

void Fit::measure_jacobian(Point& point, const Keys& keys, int round) const {
  // A simulation's batches regroup at any change, which would drown a small step.
  const double size = problem_->simulated ? 0.25 : 0.005;
  point.jacobian.assign(point.values.size(), Series(point.errors.size()));
  const bool roughly = problem_->predict_roughly != nullptr;
  const Series before = roughly ? errors_at(point.values, every_row_, true) : point.errors;
  const std::vector<Keys> sets = independent_sets(keys);
  for (std::size_t done = 0; const Keys& set : sets) {
    // How many rounds there will be is unknown, so each counts for half of what is left.
    if (problem_->simulated) on_progress_(1 - std::exp2(-round) * (1 - real(done++) / real(2 * sets.size())));
    KeyValues moved = point.values;
    Rows rows;
    for (const std::size_t key : set) {
      const Bounds& bounds = problem_->keys[key].bounds;
      moved[key] =
          within(moved[key] * std::exp(bounds.hold(moved[key] * std::exp(size)) ? size : -size), bounds);
      std::ranges::copy(rows_of_[key], std::back_inserter(rows));
    }
    const Series errors = errors_at(moved, rows, roughly);
    for (const std::size_t key : set) {
      const double step = std::log(moved[key] / point.values[key]);
      if (step == 0) continue;
      Series& slopes = point.jacobian[key];
      std::erase_if(rows_of_[key], [&](std::size_t row) {
        bool still = true;
        for (std::size_t index = first_of_[row]; index < first_of_[row + 1]; ++index) {
          slopes[index] = difference(errors[index], before[index]) / step;
          still = still && errors[index] == before[index];
        }
        return still && problem_->simulated;
      });
    }
  }
}

KeyValues Fit::propose(const Point& point, const Keys& keys, const Series& weights, double radius) const {
  std::vector<Unknown> steps;
  std::vector<Residual> residuals;
  for (const std::size_t key : keys) {
    const Bounds& bounds = problem_->keys[key].bounds;
    const double value = point.values[key];
    const auto from_start = [place = steps.size(), now = std::log(value / starts_[key])](auto step,
                                                                                         auto gradient) {
      gradient[place] = 1;
      return now + step[place];
    };
    residuals.push_back({from_start, std::pow(prior_weight(key), 2)});
    steps.push_back({std::log(within(value * std::exp(-radius), bounds) / value),
                     std::log(within(value * std::exp(radius), bounds) / value)});
  }
  for (std::size_t index = 0; index < weights.size(); ++index) {
    if (weights[index] == 0) continue;
    Surrogate surrogate{point.errors[index]};
    for (std::size_t place = 0; place < keys.size(); ++place) {
      if (const double slope = point.jacobian[keys[place]][index]; slope != 0)
        surrogate.slopes.emplace_back(place, slope);
    }
    residuals.push_back({std::move(surrogate), weights[index], loss_of(*problem_)});
  }
  const std::vector<double> found = least_squares(steps, residuals);
  KeyValues values = point.values;
  for (std::size_t place = 0; const std::size_t key : keys)
    values[key] = within(values[key] * std::exp(found[place++]), problem_->keys[key].bounds);
  return values;
}

void Fit::step(Point& point, const Keys& keys, const Series& weights, double& radius) const {
  const double least_radius = problem_->simulated ? 0.05 : 0.003;
  while (radius >= least_radius) {
    Point tried{propose(point, keys, weights, radius), {}, point.jacobian};
    tried.errors = errors_at(tried.values, every_row_);
    if (cost(tried, keys, weights) < cost(point, keys, weights)) {
      point = std::move(tried);
      radius = std::min(2 * radius, widest_step);
      return;
    }
    radius /= 4;
  }
}

Fit::Point Fit::descend(KeyValues values, const Keys& keys, const Series& weights) const {
  const int rounds = problem_->simulated ? 8 : 40;
  const double least_gain = problem_->simulated ? 0.03 : 1e-4;
  Point point{.errors = errors_at(values, every_row_)};
  point.values = std::move(values);
  const auto gain_since = [&](double before) { return 1 - cost(point, keys, weights) / before; };
  double radius = widest_step;
  for (int round = 0; round < rounds && !keys.empty(); ++round) {
    measure_jacobian(point, keys, round);
    const double before_round = cost(point, keys, weights);
    for (bool again = true; again;) {
      const double before = cost(point, keys, weights);
      step(point, keys, weights, radius);
      again = problem_->simulated && gain_since(before) > least_gain / 3;
    }
    if (!(gain_since(before_round) > least_gain)) break;
  }
  return point;
}

Fit::Point Fit::search(const KeyValues& values, const Keys& keys, const Series& weights) const {
  Point best = descend(values, keys, weights);
  for (int start = 1; start < problem_->starts; ++start) {
    KeyValues scattered = values;
    for (const std::size_t key : keys) {
      const FitKey& each = problem_->keys[key];
      const std::uint64_t hash = stable_hash(std::to_string(start) + each.path + std::to_string(start));
      scattered[key] =
          within(values[key] * std::exp(static_cast<double>(hash % 1001) / 1000 - 0.5), each.bounds);
    }
    Point found = descend(std::move(scattered), keys, weights);
    if (cost(found, keys, weights) < cost(best, keys, weights)) best = std::move(found);
  }
  return best;
}

std::size_t Fit::rows_moved(const Series& changes, const Series& weights) const {
  std::set<std::size_t> rows;
  for (std::size_t index = 0; index < changes.size(); ++index) {
    if (weights[index] > 0 && std::abs(changes[index]) >= least_movement) rows.insert(row_of_[index]);
  }
  return rows.size();
}

Fit::Keys Fit::determined(const Point& point, const Keys& keys, const Series& weights) const {
  Keys found = keys;
  std::erase_if(found, [&](std::size_t key) {
    if (rows_moved(point.jacobian[key], weights) >= least_rows_for_a_key) return false;
    // The rows may be what drove it to where it no longer matters.
    KeyValues back = point.values;
    back[key] = starts_[key];
    if (rows_of_[key].size() < least_rows_for_a_key || back == point.values) return true;
    const Series after = errors_at(back, rows_of_[key]);
    Series changes(after.size());
    for (const std::size_t row : rows_of_[key]) {
      for (std::size_t index = first_of_[row]; index < first_of_[row + 1]; ++index)
        changes[index] = difference(after[index], point.errors[index]);
    }
    return rows_moved(changes, weights) < least_rows_for_a_key;
  });
  return found;
}

/// Fits, takes from `keys` those that the rows do not determine, and fits the others again.
Fit::Point Fit::settle(KeyValues values, Keys& keys, const Series& weights,
                       const KeyValues& otherwise) const {
  Point point = search(values, keys, weights);
  while (true) {
    const Keys kept = determined(point, keys, weights);
    if (kept == keys) return point;
    keys = kept;
    values = otherwise;
    for (const std::size_t key : keys) values[key] = point.values[key];
    if (problem_->simulated) {
      // They move next to nothing, so another search would find the same.
      point.values = std::move(values);
      return point;
    }
    point = descend(values, keys, weights);
  }
}

}  // namespace racksim::calibrate
