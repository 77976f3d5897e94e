#include "sim/study/calibrate/least_squares.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <unsupported/Eigen/NonLinearOptimization>

namespace racksim::calibrate {
namespace {

/// The solver knows no bounds, so it moves angles, whose sines span each unknown's interval.
struct OnAngles {
  const std::vector<Unknown>* unknowns;
  std::size_t count;
  const Residuals* residuals;

  [[nodiscard]] std::vector<double> point(const Eigen::VectorXd& angles) const {
    std::vector<double> found;
    found.reserve(unknowns->size());
    for (const Unknown& each : *unknowns)
      found.push_back(std::lerp(each.least, each.most, (1 + std::sin(angles[std::ssize(found)])) / 2));
    return found;
  }

  [[nodiscard]] int values() const { return static_cast<int>(count); }

  int operator()(const Eigen::VectorXd& angles, Eigen::VectorXd& out) const {
    (*residuals)(point(angles), {out.data(), count});
    return 0;
  }

  int df(const Eigen::VectorXd& angles, Eigen::MatrixXd& jacobian) const {
    constexpr double step = 1e-7;
    Eigen::VectorXd here(values());
    Eigen::VectorXd there(values());
    (*this)(angles, here);
    for (Eigen::Index index = 0; index < angles.size(); ++index) {
      Eigen::VectorXd moved = angles;
      moved[index] += step;
      (*this)(moved, there);
      jacobian.col(index) = (there - here) / step;
    }
    return 0;
  }
};

}  // namespace

std::vector<double> least_squares(const std::vector<Unknown>& unknowns, std::size_t count,
                                  const Residuals& residuals) {
  // On a bound the sine is flat, and an unknown could never leave it.
  constexpr double inside = 0.995;
  Eigen::VectorXd angles(std::ssize(unknowns));
  for (Eigen::Index index = 0; const Unknown& each : unknowns) {
    const double width = each.most - each.least;
    const double sine = width > 0 ? 2 * (each.start - each.least) / width - 1 : 0;
    // The first step is in proportion to the start, so that is kept a whole turn from zero.
    angles[index++] = std::asin(std::clamp(sine, -inside, inside)) + 2 * std::numbers::pi;
  }
  OnAngles function{&unknowns, count, &residuals};
  Eigen::LevenbergMarquardt<OnAngles> solver{function};
  solver.useExternalScaling = true;
  solver.diag = Eigen::VectorXd::Ones(angles.size());
  solver.parameters.factor = 0.05;
  solver.parameters.ftol = 1e-7;
  solver.parameters.maxfev = 40;
  solver.minimize(angles);
  return function.point(angles);
}

}  // namespace racksim::calibrate
