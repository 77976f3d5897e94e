#include "models/device/kernels/conv.hpp"

#include "tests/support/near.hpp"

namespace racksim::conv_test {
namespace {

using testing::near;

/// Four units at 1 GHz, with 1.024 TFLOP/s of vector units, ten times that in matrix units, and memory and
/// operands too fast to matter.
DeviceSpec perfect_device() {
  DeviceSpec device{"perfect",
                    Bytes{1e12},
                    Bandwidth{1e18},
                    {{Precision::fp32, FlopRate{1.024e12}}, {Precision::fp16, FlopRate{10.24e12}}}};
  device.units = 4;
  device.clock_hz = 1e9;
  device.convolution.operand_bytes_per_clock = 1e9;
  return device;
}

/// 2 x (16 x 32 x 32) x 128 x (128 x 9) = 4,831,838,208 operations, in whole tiles and waves.
ConvShape three_by_three() {
  return {.batch = 16,
          .channels = 128,
          .filters = 128,
          .input = {1, 32, 32},
          .filter = {1, 3, 3},
          .pad = {0, 1, 1},
          .layout = ConvLayout::nhwc};
}
constexpr double operations = 4'831'838'208;

TEST_CASE("a convolution of whole tiles runs at the library's share of the peak, in every direction") {
  DeviceSpec device = perfect_device();
  device.convolution.efficiency = 0.5;
  device.convolution.overhead_s = 1e-5;
  ConvShape shape = three_by_three();
  for (const auto direction :
       {ConvDirection::forward, ConvDirection::data_gradient, ConvDirection::weight_gradient}) {
    shape.direction = direction;
    CHECK(conv_time(device, shape).total() == near(1e-5 + operations / 5.12e12));
    CHECK(estimate_conv(device, shape).bound() == "compute");
  }
}

TEST_CASE("a library with only NHWC kernels transposes the three tensors of an NCHW convolution") {
  DeviceSpec device = perfect_device();
  device.memory_bandwidth = Bandwidth{1e12};
  device.convolution.nchw_kernels = false;
  device.convolution.transpose_overhead_s = 2e-6;
  device.convolution.transpose_efficiency = 0.5;
  ConvShape shape = three_by_three();
  const double nhwc_s = conv_time(device, shape).total();
  shape.layout = ConvLayout::nchw;
  // Input and output have 2,097,152 elements each and the weights 147,456; each is read and written.
  CHECK(conv_time(device, shape).total() - nhwc_s == near(3 * 2e-6 + 2 * 2 * 4'341'760 / 0.5e12));
}

TEST_CASE("Winograd's fewer multiplications pass the peak of a device without matrix units") {
  DeviceSpec device = perfect_device();
  device.peak.at(Precision::fp16) = FlopRate{1.024e12};
  const ConvEstimate estimate = estimate_conv(device, three_by_three());
  CHECK(estimate.algorithm == ConvAlgorithm::winograd);
  // For a 2x2 patch and a filter: 16 x 128 multiplications and 256 for the transforms, in place of 36 x 128.
  CHECK(estimate.total() == near(operations / 1.024e12 * (16 * 128 + 256) / (36 * 128), 1e-6));
}

TEST_CASE("Winograd has no kernel for dilation, depth, a 1x1 filter or a weight gradient") {
  std::vector shapes(4, three_by_three());
  shapes[0].dilation = {1, 2, 2};
  shapes[1].input[0] = shapes[1].filter[0] = 3;
  shapes[2].filter = {1, 1, 1};
  shapes[3].direction = ConvDirection::weight_gradient;
  for (const ConvShape& shape : shapes)
    CHECK_FALSE(estimate_conv(perfect_device(), shape, ConvAlgorithm::winograd));
}

TEST_CASE("a depthwise filter runs directly, since it would fill one column of a tile") {
  ConvShape shape = three_by_three();
  shape.groups = 128;
  const ConvEstimate estimate = estimate_conv(perfect_device(), shape);
  CHECK(estimate.algorithm == ConvAlgorithm::direct);
  CHECK(estimate.total() == near(2 * 2'097'152 * (9 + 6) / 1.024e12));
}

TEST_CASE("a transposed convolution costs what the data gradient of its mirror does") {
  ConvShape mirror = three_by_three();
  mirror.filters = 64;
  mirror.stride = {1, 2, 2};
  mirror.direction = ConvDirection::data_gradient;
  const ConvShape transposed{.batch = 16,
                             .channels = 64,
                             .filters = 128,
                             .input = {1, 16, 16},
                             .filter = {1, 3, 3},
                             .stride = {1, 2, 2},
                             .pad = {0, 1, 1},
                             .layout = ConvLayout::nhwc,
                             .transposed = true,
                             .output_pad = {0, 1, 1}};
  CHECK(transposed.output() == Extent{1, 32, 32});  // 15 x 2 + 3 - 2 + 1
  CHECK(transposed.plain() == mirror);
  CHECK(transposed.flops() == operations / 8);
  CHECK(conv_time(perfect_device(), transposed).total() == conv_time(perfect_device(), mirror).total());
}

TEST_CASE("an untuned library leaves units idle where a tuned one takes smaller tiles") {
  DeviceSpec device = perfect_device();
  const ConvShape shape{.channels = 4096, .filters = 128, .input = {1, 8, 16}, .layout = ConvLayout::nhwc};
  const double tuned_s = conv_time(device, shape).total();
  device.convolution.tuned = false;
  CHECK(conv_time(device, shape).total() == near(4 * tuned_s));  // one 128 x 128 tile on four units
}

TEST_CASE("only Winograd beats the peak, nothing beats the memory, and tuning never loses") {
  DeviceSpec tuned = perfect_device();
  tuned.memory_bandwidth = Bandwidth{1e11};
  DeviceSpec untuned = tuned;
  untuned.convolution.tuned = false;
  for (std::int64_t seed = 0; seed < 2000; ++seed) {
    const std::int64_t groups = std::array{1, 1, 4, 33}.at(static_cast<std::size_t>(seed % 4));
    const std::int64_t side = 1 + seed % 7;
    const ConvShape shape{.batch = 1 + seed % 17,
                          .channels = groups * (1 + seed % 97),
                          .filters = groups * (1 + seed % 89),
                          .input = {1 + seed % 2, 20 + seed % 31, 20 + seed % 37},
                          .filter = {1 + seed % 2, side, side},
                          .stride = {1, 1 + seed % 11 / 4, 1 + seed % 11 / 4},
                          .dilation = {1, 1 + seed % 13 / 10, 1},
                          .groups = groups,
                          .precision = seed % 5 == 0 ? Precision::fp32 : Precision::fp16,
                          .layout = static_cast<ConvLayout>(seed % 19 % 2),
                          .direction = static_cast<ConvDirection>(seed % 3),
                          .transposed = seed % 23 < 5};
    CAPTURE(seed);
    const ConvEstimate estimate = estimate_conv(tuned, shape);
    const double saving = estimate.algorithm == ConvAlgorithm::winograd ? 2.25 : 1;
    const double least_elements = shape.weight_elements() + shape.plain().output_elements();
    REQUIRE(estimate.total() >= shape.flops() / peak_for(tuned, shape.precision).value / saving);
    REQUIRE(estimate.total() >= least_elements * element_bytes(shape.precision) / 1e11);
    REQUIRE(estimate.total() <= estimate_conv(untuned, shape).total());
  }
}

}  // namespace
}  // namespace racksim::conv_test
