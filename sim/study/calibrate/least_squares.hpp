// Bounded, robust nonlinear least squares, by Ceres.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace racksim::calibrate {

struct Unknown {
  double least = 0;
  double most = 0;
};

/// The square of a residual up to about `scale`. Beyond it, soft L1 grows as |r| and Cauchy as log |r|.
struct Loss {
  enum class Kind : std::uint8_t { square, soft_l1, cauchy };

  Kind kind = Kind::square;
  double scale = 0;
};

struct Residual {
  /// Returns its value, and fills in its gradient, which starts as zeros.
  std::function<double(std::span<const double> unknowns, std::span<double> gradient)> at;
  double weight = 1;
  Loss loss;
};

double robust_loss(double residual, const Loss& loss);

/// A local minimum of the weighted sum of the losses, found from zero, which must be within the bounds.
std::vector<double> least_squares(const std::vector<Unknown>& unknowns,
                                  const std::vector<Residual>& residuals);

}  // namespace racksim::calibrate
