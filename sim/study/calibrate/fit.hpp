// Finds the values of a problem's keys that minimise
//   sum of weight x soft_l1(log(predicted / measured)) + sum of (0.05 x log(value / start))^2,
// where soft_l1(r) is r^2 up to about 0.05 and grows as |r| beyond; simulations take a Cauchy loss.
// Each round measures the Jacobian,
// minimises the surrogate that this gives within a trust region, and keeps the step if the real predictions
// bear it out; simulations take several such steps on one Jacobian. That needs few predictions, which matters
// when each is a simulation.
#pragma once

#include <cstddef>
#include <vector>

#include "sim/study/calibrate/problem.hpp"
#include "sim/study/experiment.hpp"

namespace racksim::calibrate {

/// A key is fitted only if it moves at least so many rows.
inline constexpr std::size_t least_rows_for_a_key = 3;

class Fit {
 public:
  /// Fits to every row. The problem must outlive the fit.
  explicit Fit(const Problem& problem, Progress on_progress = [](double /*done*/) {});

  [[nodiscard]] const KeyValues& values() const { return last_.values; }
  /// The keys that the rows determine. The others have their present values.
  [[nodiscard]] const std::vector<std::size_t>& fitted() const { return fitted_; }

  /// The values that the other rows give. For simulated rows, it is one solve of the last round's surrogate.
  [[nodiscard]] KeyValues without(const std::vector<std::size_t>& held_out) const;

 private:
  using Keys = std::vector<std::size_t>;
  using Rows = std::vector<std::size_t>;
  using Series = std::vector<double>;  ///< One value for each observation.

  struct Point {
    KeyValues values;
    Series errors;                 ///< log(predicted / measured)
    std::vector<Series> jacobian;  ///< For each key, against the logarithm of its value.
  };

  [[nodiscard]] double start_from_zero(std::size_t key) const;
  /// Those of the other rows are zero.
  [[nodiscard]] Series errors_at(const KeyValues& values, const Rows& rows, bool roughly = false) const;
  [[nodiscard]] double prior_weight(std::size_t key) const;
  [[nodiscard]] double cost(const Point& point, const Keys& keys, const Series& weights) const;
  /// Keys that share no row can be moved in one prediction.
  [[nodiscard]] std::vector<Keys> independent_sets(const Keys& keys) const;
  void measure_jacobian(Point& point, const Keys& keys, int round) const;
  /// Moves the point, and widens the radius, if some step within it lowers the cost.
  void step(Point& point, const Keys& keys, const Series& weights, double& radius) const;
  [[nodiscard]] KeyValues propose(const Point& point, const Keys& keys, const Series& weights,
                                  double radius) const;
  [[nodiscard]] Point descend(KeyValues values, const Keys& keys, const Series& weights) const;
  [[nodiscard]] Point search(const KeyValues& values, const Keys& keys, const Series& weights) const;
  [[nodiscard]] std::size_t rows_moved(const Series& changes, const Series& weights) const;
  [[nodiscard]] Keys determined(const Point& point, const Keys& keys, const Series& weights) const;
  [[nodiscard]] Point settle(KeyValues values, Keys& keys, const Series& weights,
                             const KeyValues& otherwise) const;

  const Problem* problem_;
  Progress on_progress_;
  Rows every_row_;
  mutable std::vector<Rows>
      rows_of_;  ///< For each key. A simulation that it leaves as it is, is not run for it again.
  std::vector<std::size_t> first_of_;  ///< Each row's first observation, and then their number.
  std::vector<std::size_t> row_of_;    ///< For each observation.
  Series measured_;
  Series weights_;
  KeyValues starts_;
  Point last_;
  Keys fitted_;
};

}  // namespace racksim::calibrate
