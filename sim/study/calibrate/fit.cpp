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

/// Toward the start. The runs of one benchmark share their errors, so more of them must not overrule it.
double prior_weight(const Problem& problem) {
  constexpr double runs_for_each_pull = 4;
  const double runs = problem.simulated ? static_cast<double>(problem.rows.size()) : 0;
  return loss_scale * std::sqrt(std::max(1.0, runs / runs_for_each_pull));
}

double within(double value, const Bounds& bounds) {
  return std::clamp(value, bounds.least * (bounds.least_allowed ? 1 : 1 + 1e-6), bounds.most);
}

std::vector<double> differences(std::vector<double> after, const std::vector<double>& before) {
  for (std::size_t index = 0; index < after.size(); ++index) {
    const bool failed = after[index] == failed_run_error || before[index] == failed_run_error;
    after[index] = failed ? 0 : after[index] - before[index];
  }
  return after;
}

/// One observation's error after steps in the keys' logarithms. A time is taken as a sum of parts, each in
/// proportion to one key or to its inverse, and a slope as the share of that part. Where the shares add up to
/// more than one, it is such a sum to a power.
struct Surrogate {
  double error = 0;
  std::vector<double> slopes;

  double operator()(std::span<const double> steps, std::span<double> gradient) const {
    double shares = 0;
    double growth = 0;
    for (std::size_t key = 0; key < slopes.size(); ++key) {
      const double factor = std::exp(slopes[key] > 0 ? steps[key] : -steps[key]);
      shares += std::abs(slopes[key]);
      growth += std::abs(slopes[key]) * (factor - 1);
      gradient[key] = slopes[key] * factor;
    }
    const double power = std::max(shares, 1.0);
    for (double& each : gradient) each /= 1 + growth / power;
    return error + power * std::log1p(growth / power);
  }
};

}  // namespace

Fit::Fit(const Problem& problem) : problem_{&problem} {
  for (std::size_t row = 0; row < problem.rows.size(); ++row) {
    every_row_.push_back(row);
    for (const Observation& each : problem.rows[row].observations) {
      row_of_.push_back(row);
      measured_.push_back(each.seconds);
      weights_.push_back(each.weight);
    }
  }
  KeyValues present;
  for (std::size_t key = 0; key < problem.keys.size(); ++key) {
    const FitKey& each = problem.keys[key];
    present.push_back(each.present);
    starts_.push_back(each.start > 0 ? within(each.start, each.bounds) : start_from_zero(key));
    if (starts_.back() > 0) fitted_.push_back(key);
  }
  KeyValues values = present;
  for (const std::size_t key : fitted_) values[key] = starts_[key];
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
  keys = determined(last_, keys, weights);
  if (keys.empty()) return unfitted;
  values = propose(last_, keys, weights, 3 * widest_step);
  for (const std::size_t key : keys) unfitted[key] = values[key];
  return unfitted;
}

/// Zero has no logarithm, so such a key starts at the least value that moves some of a few rows by 5%.
double Fit::start_from_zero(std::size_t key) const {
  constexpr std::size_t tried_rows = 12;
  std::vector<std::size_t> rows;
  const std::size_t stride = problem_->simulated ? 1 + every_row_.size() / tried_rows : 1;
  for (std::size_t row = 0; row < every_row_.size(); row += stride) rows.push_back(row);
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

Fit::Series Fit::errors_at(const KeyValues& values) const {
  Series errors = problem_->predict(values, every_row_);
  for (std::size_t index = 0; index < errors.size(); ++index) {
    const double error = std::log(errors[index] / measured_[index]);
    errors[index] = std::isfinite(error) ? error : failed_run_error;
  }
  return errors;
}

double Fit::cost(const Point& point, const Keys& keys, const Series& weights) const {
  double sum = 0;
  for (std::size_t index = 0; index < weights.size(); ++index)
    sum += weights[index] * soft_l1(point.errors[index], loss_scale);
  for (const std::size_t key : keys)
    sum += std::pow(prior_weight(*problem_) * std::log(point.values[key] / starts_[key]), 2);
  return sum;
}

void Fit::measure_jacobian(Point& point, const Keys& keys) const {
  // A simulation's batches regroup at any change, which would drown a small step.
  const double size = problem_->simulated ? 0.1 : 0.005;
  point.jacobian.assign(point.values.size(), Series(point.errors.size()));
  for (const std::size_t key : keys) {
    const Bounds& bounds = problem_->keys[key].bounds;
    KeyValues moved = point.values;
    moved[key] =
        within(moved[key] * std::exp(bounds.hold(moved[key] * std::exp(size)) ? size : -size), bounds);
    const double step = std::log(moved[key] / point.values[key]);
    if (step == 0) continue;
    point.jacobian[key] = differences(errors_at(moved), point.errors);
    for (double& slope : point.jacobian[key]) slope /= step;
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
    residuals.push_back({from_start, std::pow(prior_weight(*problem_), 2)});
    steps.push_back({std::log(within(value * std::exp(-radius), bounds) / value),
                     std::log(within(value * std::exp(radius), bounds) / value)});
  }
  for (std::size_t index = 0; index < weights.size(); ++index) {
    if (weights[index] == 0) continue;
    Surrogate surrogate{point.errors[index]};
    for (const std::size_t key : keys) surrogate.slopes.push_back(point.jacobian[key][index]);
    residuals.push_back({std::move(surrogate), weights[index], loss_scale});
  }
  const std::vector<double> found = least_squares(steps, residuals);
  KeyValues values = point.values;
  for (std::size_t place = 0; const std::size_t key : keys)
    values[key] = within(values[key] * std::exp(found[place++]), problem_->keys[key].bounds);
  return values;
}

Fit::Point Fit::descend(KeyValues values, const Keys& keys, const Series& weights) const {
  const int rounds = problem_->simulated ? 8 : 40;
  const double least_gain = problem_->simulated ? 0.003 : 1e-4;
  const double least_radius = problem_->simulated ? 0.05 : 0.003;
  Point point{.errors = errors_at(values)};
  point.values = std::move(values);
  double radius = widest_step;
  for (int round = 0; round < rounds && !keys.empty(); ++round) {
    measure_jacobian(point, keys);
    const double before = cost(point, keys, weights);
    double after = before;
    while (radius >= least_radius) {
      Point tried{propose(point, keys, weights, radius), {}, point.jacobian};
      tried.errors = errors_at(tried.values);
      if (const double found = cost(tried, keys, weights); found < before) {
        after = found;
        point = std::move(tried);
        radius = std::min(2 * radius, widest_step);
        break;
      }
      radius /= 4;
    }
    if (after >= before * (1 - least_gain)) break;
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
    return rows_moved(differences(errors_at(back), point.errors), weights) < least_rows_for_a_key;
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
    point = descend(values, keys, weights);
  }
}

}  // namespace racksim::calibrate
