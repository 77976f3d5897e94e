// The share of its data sheet that kernels reach on an architecture, at the default power limit. Every device
// of the architecture has the same, so that one which nobody has measured can still be predicted.
#pragma once

#include <string>
#include <vector>

namespace racksim {

struct GemmConstants {
  double efficiency = 1;  ///< Of the peak, in a large product.

  friend bool operator==(const GemmConstants&, const GemmConstants&) = default;
};

struct AttentionConstants {
  double efficiency = 1;  ///< Of the peak, over a long prompt.

  friend bool operator==(const AttentionConstants&, const AttentionConstants&) = default;
};

struct Architecture {
  std::string name;
  std::vector<std::string> calibrated_on;  ///< The devices whose measurements the constants were fitted to.
  double memory_efficiency = 1;            ///< Of the bandwidth, in a long read.
  double kernel_overhead_s = 0;
  GemmConstants gemm;
  AttentionConstants attention;

  friend bool operator==(const Architecture&, const Architecture&) = default;
};

}  // namespace racksim
