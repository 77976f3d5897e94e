// Levenberg-Marquardt within a box.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace racksim::calibrate {

struct Unknown {
  double start = 0;
  double least = 0;
  double most = 0;
};

using Residuals = std::function<void(std::span<const double> unknowns, std::span<double> residuals)>;

/// A local minimum of the sum of `count` squared residuals, which must be no fewer than the unknowns.
std::vector<double> least_squares(const std::vector<Unknown>& unknowns, std::size_t count,
                                  const Residuals& residuals);

}  // namespace racksim::calibrate
