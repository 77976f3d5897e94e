// Which convolution kernels a library has on one architecture, and how well they do.
#pragma once

#include <string>
#include <vector>

namespace racksim {

struct ConvLibrary {
  std::string name;
  std::vector<std::string> calibrated_on;  ///< The devices whose measurements the constants were fitted to.
  bool tuned = true;                       ///< It has timed its kernels on each shape.
  bool nchw_kernels = true;                ///< Implicit GEMMs for 16 bits and fewer, in that layout.
  bool nhwc_kernels = true;
  bool fp16_winograd = true;  ///< Besides the FP32 kernels, which every library has.
  double tf32_share = 0;  ///< Of the 16-bit peak, where implicit GEMMs multiply FP32 as TF32; 0 if none does.

  double overhead_s = 0;
  double efficiency = 1;               ///< Of the peak, in a large implicit GEMM.
  double operand_bytes_per_clock = 1;  ///< That reach one compute unit in an NHWC implicit GEMM.
  double nchw_share = 1;               ///< Of that rate, where the kernel gathers from NCHW.
  double pointwise_share = 1;          ///< Of that rate, where a 1x1 filter runs as a plain GEMM.
  double step_latency_s = 0;           ///< Of each step along a tile's depth.
  double least_channel_bytes = 0;      ///< What an NHWC kernel pads a pixel's channels to.
  double transpose_overhead_s = 0;
  double transpose_efficiency = 1;    ///< Of the reachable memory bandwidth.
  double direct_nchw_efficiency = 1;  ///< Of the vector units' peak, as are the next two.
  double direct_nhwc_efficiency = 1;
  double winograd_efficiency = 1;

  friend bool operator==(const ConvLibrary&, const ConvLibrary&) = default;
};

}  // namespace racksim
