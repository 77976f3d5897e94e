// The time of a matrix product. The result is cut into tiles, which run in waves over the units; the library
// picks the quickest tile. Small tiles waste less on padding, large ones need fewer operands for each
// product.
//
//   units = the least over tiles of waves x k x smooth max(a tile's arithmetic, its operands / feed)
//   walk  = min(k x depth latency, split latency)
//   time  = fixed cost + hypot(smooth max(units, reading), walk)
//           + exposed share x min(arithmetic, reading) + writing
//
// Left out: quantising the activations, widening narrow weights, and the
// shapes for which a library has no good kernel.
#pragma once

#include "models/device/kernels/kernel.hpp"

namespace racksim {

/// `m` rows of activations, each of `k` features, times a matrix of `k` x `n` weights.
struct GemmShape {
  double m = 1;
  double n = 1;
  double k = 1;
  Precision weights = Precision::bf16;
  /// Such products in one kernel, each with its own weights: heads, or the experts that get a token.
  double batch = 1;
  /// For each weight, if they are stored otherwise than as `weights`, which they are then multiplied in.
  double stored_bytes = 0;
};

Flops gemm_flops(const GemmShape& shape);

/// Both operands and the result, each moved once. Activations are as wide as the arithmetic, and the result
/// has at least 16 bits.
Bytes gemm_bytes(const DeviceSpec& device, const GemmShape& shape);

/// With the kernel's fixed cost. The device must be able to multiply the weights.
KernelTime gemm_time(const DeviceSpec& device, const GemmShape& shape);

/// What it adds to another kernel that runs with it and fills the device: no latency, and no idle units.
KernelTime gemm_throughput_time(const DeviceSpec& device, const GemmShape& shape);
KernelLimits gemm_limits(const DeviceSpec& device, const GemmShape& shape);

/// The rate of the main loop, which a large product approaches.
FlopRate gemm_rate(const DeviceSpec& device, Precision weights);

}  // namespace racksim
