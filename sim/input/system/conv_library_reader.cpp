#include "sim/input/system/conv_library_reader.hpp"

#include "sim/input/values/entry_keys.hpp"

namespace racksim {

const Section& conv_library_section() {
  constexpr Bounds short_time{0, false, 1e-3};
  constexpr Bounds few_bytes{0, false, 1024};
  // A kernel that never wins has only an upper limit from measurements, and a fit must not drive it to zero.
  constexpr Bounds shares{0.005, true, 1};
  static const Section section{
      "convolution",
      "A device's `convolution`: a name from `racksim catalog convolutions`, or a map.",
      {base_key(), calibrated_on_key(),
       key::flag("tuned", "true",
                 "The library has timed its kernels on each shape; else it follows a fixed rule."),
       key::flag("nchw_kernels", "true", "It has implicit GEMMs that read NCHW, for 16 bits and fewer."),
       key::flag("nhwc_kernels", "true", "It has implicit GEMMs that read NHWC."),
       key::flag("fp16_winograd", "true", "It has Winograd kernels for FP16 as well as FP32."),
       key::quantity("tf32_share", Dimension::share, zero_to_one, "0%",
                     "The TF32 peak as a share of the FP16 peak, if implicit GEMMs may multiply FP32 as "
                     "TF32; 0 keeps them to FP32."),
       key::quantity("overhead", Dimension::time, short_time, "6 us",
                     "The fixed cost of a convolution on the device."),
       key::quantity("efficiency", Dimension::share, shares, "60%",
                     "The share of the peak that a large implicit GEMM reaches."),
       key::quantity("operand_bytes_per_clock", Dimension::number, few_bytes, "32",
                     "How fast tiles reach one compute unit in an NHWC implicit GEMM."),
       key::quantity("nchw_share", Dimension::share, shares, "20%",
                     "The share of that rate left to a kernel that gathers from NCHW."),
       key::quantity("pointwise_share", Dimension::share, shares, "40%",
                     "The share of that rate left to a 1x1 filter that runs as a plain GEMM."),
       key::quantity("step_latency", Dimension::time, short_time, "200 ns",
                     "The wait for each 64 bytes along a tile's depth."),
       key::quantity("least_channel_bytes", Dimension::number, few_bytes, "96",
                     "An NHWC implicit GEMM costs as if each pixel had at least so many bytes of channels."),
       key::quantity("transpose_overhead", Dimension::time, short_time, "3 us",
                     "The fixed cost of each extra kernel: a transpose, or the sum of a split product."),
       key::quantity("transpose_efficiency", Dimension::share, shares, "70%",
                     "The share of the reachable memory bandwidth that a transpose gets."),
       key::quantity("direct_nchw_efficiency", Dimension::share, shares, "4%",
                     "The share of the vector units' peak that a direct kernel reaches in NCHW."),
       key::quantity("direct_nhwc_efficiency", Dimension::share, shares, "12%", "The same in NHWC."),
       key::quantity("winograd_efficiency", Dimension::share, shares, "60%",
                     "The share of the vector units' peak that Winograd's own multiplications reach.")}};
  return section;
}

ConvLibrary read_conv_library(const Field& field, const Catalog& catalog) {
  ConvLibrary library{inherited_name(field, catalog, "convolutions")};
  MapReader map{field, conv_library_section()};
  library.calibrated_on = read_calibrated_on(map);
  library.tuned = map.flag("tuned");
  library.nchw_kernels = map.flag("nchw_kernels");
  library.nhwc_kernels = map.flag("nhwc_kernels");
  if (!library.nchw_kernels && !library.nhwc_kernels)
    field.fail("a library needs kernels for some layout; set nchw_kernels or nhwc_kernels to true");
  library.fp16_winograd = map.flag("fp16_winograd");
  library.tf32_share = map.number("tf32_share");
  library.overhead_s = map.number("overhead");
  library.efficiency = map.number("efficiency");
  library.operand_bytes_per_clock = map.number("operand_bytes_per_clock");
  library.nchw_share = map.number("nchw_share");
  library.pointwise_share = map.number("pointwise_share");
  library.step_latency_s = map.number("step_latency");
  library.least_channel_bytes = map.number("least_channel_bytes");
  library.transpose_overhead_s = map.number("transpose_overhead");
  library.transpose_efficiency = map.number("transpose_efficiency");
  library.direct_nchw_efficiency = map.number("direct_nchw_efficiency");
  library.direct_nhwc_efficiency = map.number("direct_nhwc_efficiency");
  library.winograd_efficiency = map.number("winograd_efficiency");
  return library;
}

}  // namespace racksim
