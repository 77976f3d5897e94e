// How well a convolution library does on one architecture.
#pragma once

#include <string>
#include <vector>

namespace racksim {

struct ConvLibrary {
  std::string name;
  std::vector<std::string> calibrated_on;  ///< The devices whose measurements the constants were fitted to.
  double efficiency = 1;                   ///< Of the peak, in a large implicit GEMM.

  friend bool operator==(const ConvLibrary&, const ConvLibrary&) = default;
};

}  // namespace racksim
