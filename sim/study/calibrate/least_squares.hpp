// Bounded, robust nonlinear least squares, by Ceres.
#pragma once

#include <functional>
#include <span>
#include <vector>

namespace racksim::calibrate {

struct Unknown {
  double least = 0;
  double most = 0;
};

struct Residual {
  /// Returns its value, and fills in its gradient, which starts as zeros.
  std::function<double(std::span<const double> unknowns, std::span<double> gradient)> at;
  double weight = 1;
  double loss_scale = 0;  ///< Of its soft-L1 loss; with 0 it is squared.
};

/// About the square up to `scale`, and linear beyond.
double soft_l1(double residual, double scale);

/// A local minimum of the weighted sum of the losses, found from zero, which must be within the bounds.
std::vector<double> least_squares(const std::vector<Unknown>& unknowns,
                                  const std::vector<Residual>& residuals);

}  // namespace racksim::calibrate
