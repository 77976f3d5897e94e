#include "models/device/kernels/gemm.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace racksim {
namespace {

/// `narrow` lies along the shorter side of the result.
struct Tile {
  double narrow = 1;
  double wide = 1;
};

constexpr auto tiles = std::to_array<Tile>({{1, 1},
                                            {1, 16},
                                            {4, 16},
                                            {16, 16},
                                            {16, 32},
                                            {16, 64},
                                            {32, 64},
                                            {64, 64},
                                            {64, 128},
                                            {128, 128},
                                            {128, 256},
                                            {256, 256}});

struct Widths {
  double weight = 0;
  double activation = 0;
  double result = 0;
};

Widths widths_of(const DeviceSpec& device, const GemmShape& shape) {
  const Precision weights = shape.weights;
  const double stored = element_bytes(weights);
  const double activation = std::max(stored, element_bytes(device.arithmetic_for(weights).value_or(weights)));
  // BF16 on a device without it is widened in registers, not in memory.
  return {shape.stored_bytes > 0 ? shape.stored_bytes : stored,
          stored >= 2 ? stored : std::min(activation, 2.0), std::max(stored, 2.0)};
}

Bytes operand_bytes(const GemmShape& shape, const Widths& widths) {
  return Bytes{shape.batch * shape.k * (shape.m * widths.activation + shape.n * widths.weight)};
}

Bytes result_bytes(const GemmShape& shape, const Widths& widths) {
  return Bytes{shape.batch * shape.m * shape.n * widths.result};
}

/// The units' time with the quickest tile.
double tiled_seconds(const DeviceSpec& device, const GemmShape& shape, const Widths& widths, FlopRate rate) {
  const Architecture& architecture = device.architecture;
  const bool few_rows = shape.m <= shape.n;
  const auto [shorter, longer] = std::minmax(shape.m, shape.n);
  const double product_s = 2 * device.units / rate.value;
  const double byte_s = 1 / (architecture.gemm.feed_bytes * device.clock_hz * device.clock_factor);
  const double narrow_s = byte_s * (few_rows ? widths.activation : widths.weight);
  const double wide_s = byte_s * (few_rows ? widths.weight : widths.activation);
  double least = std::numeric_limits<double>::infinity();
  for (const Tile& tile : tiles) {
    if (tile.narrow < architecture.matrix_rows) continue;
    const double count = shape.batch * std::ceil(shorter / tile.narrow) * std::ceil(longer / tile.wide);
    const KernelTime step =
        overlap(tile.narrow * tile.wide * product_s, tile.narrow * narrow_s + tile.wide * wide_s);
    least = std::min(least, waves(device, count, architecture.gemm.tail_share) * step.total());
  }
  return least * shape.k;
}

struct Parts {
  double arithmetic_s = 0;  ///< Without padding or idle units.
  double tiled_s = 0;
  double read_s = 0;
  double write_s = 0;
  double walk_s = 0;
  double fixed_s = 0;
};

Parts parts_of(const DeviceSpec& device, const GemmShape& shape) {
  constexpr double kibibyte = 1024;
  const GemmConstants& gemm = device.architecture.gemm;
  const Widths widths = widths_of(device, shape);
  const FlopRate rate = gemm_rate(device, shape.weights);
  return {.arithmetic_s = gemm_flops(shape) / rate,
          .tiled_s = tiled_seconds(device, shape, widths, rate),
          .read_s = read_seconds(device, operand_bytes(shape, widths)),
          .write_s = result_bytes(shape, widths) / (device.memory_bandwidth * gemm.write_efficiency),
          .walk_s = std::min(shape.k * widths.weight / kibibyte * gemm.depth_latency_s, gemm.split_latency_s),
          .fixed_s =
              device.architecture.kernel_overhead_s + (widths.activation < 2 ? gemm.scaling_overhead_s : 0)};
}

}  // namespace

Flops gemm_flops(const GemmShape& shape) { return Flops{2 * shape.batch * shape.m * shape.n * shape.k}; }

Bytes gemm_bytes(const DeviceSpec& device, const GemmShape& shape) {
  const Widths widths = widths_of(device, shape);
  return operand_bytes(shape, widths) + result_bytes(shape, widths);
}

KernelTime gemm_time(const DeviceSpec& device, const GemmShape& shape) {
  const Parts parts = parts_of(device, shape);
  const KernelTime loop = overlap(parts.tiled_s, parts.read_s);
  const double waiting_s = std::hypot(loop.total(), parts.walk_s) - loop.total();
  const double exposed = device.architecture.gemm.exposed_share;
  const KernelTime unhidden = parts.arithmetic_s < parts.read_s ? KernelTime{exposed * parts.arithmetic_s, 0}
                                                                : KernelTime{0, exposed * parts.read_s};
  return loop + unhidden + KernelTime{parts.fixed_s, waiting_s + parts.write_s};
}

KernelTime gemm_throughput_time(const DeviceSpec& device, const GemmShape& shape) {
  const Parts parts = parts_of(device, shape);
  return overlap(parts.arithmetic_s, parts.read_s) + KernelTime{0, parts.write_s};
}

KernelLimits gemm_limits(const DeviceSpec& device, const GemmShape& shape) {
  const Parts parts = parts_of(device, shape);
  return {parts.tiled_s, parts.read_s + parts.write_s, parts.fixed_s + parts.walk_s};
}

FlopRate gemm_rate(const DeviceSpec& device, Precision weights) {
  const GemmConstants& gemm = device.architecture.gemm;
  const FlopRate peak = peak_for(device, weights);
  double efficiency = gemm.efficiency;
  // Narrow arithmetic loses more only because its peak is higher.
  if (element_bytes(weights) < 2 && peak > half_precision_peak(device))
    efficiency = element_bytes(weights) < 1 ? gemm.efficiency_4bit : gemm.efficiency_8bit;
  return peak * std::min(1.0, efficiency * device.clock_factor);
}

}  // namespace racksim
