// The time of a matrix product.
#pragma once

#include "models/device/kernel.hpp"

namespace racksim {

/// `m` rows of activations, each of `k` features, times a matrix of `k` x `n` weights.
struct GemmShape {
  double m = 1;
  double n = 1;
  double k = 1;
  Precision weights = Precision::bf16;
  /// Such products in one kernel, each with its own weights: heads, or the experts that get a token.
  double batch = 1;
};

/// With the kernel's fixed cost. The device must be able to multiply the weights.
KernelTime gemm_time(const DeviceSpec& device, const GemmShape& shape);

}  // namespace racksim
