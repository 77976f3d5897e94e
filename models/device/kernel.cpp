#include "models/device/kernel.hpp"

#include <cmath>

#include "sim/core/error.hpp"

namespace racksim {

// The 4-norm: 19% above the larger limit where the two are equal, and 1.5% where one is twice the other.
KernelTime overlap(double compute_s, double memory_s) {
  const double compute_weight = (compute_s * compute_s) * (compute_s * compute_s);
  const double weight = compute_weight + (memory_s * memory_s) * (memory_s * memory_s);
  if (weight == 0) return {};
  const double total = std::sqrt(std::sqrt(weight));
  const double compute = total * (compute_weight / weight);
  return {compute, total - compute};
}

double read_seconds(const DeviceSpec& device, Bytes bytes) {
  return bytes / (device.memory_bandwidth * device.memory_efficiency);
}

FlopRate peak_for(const DeviceSpec& device, Precision stored) {
  const std::optional<Precision> arithmetic = device.arithmetic_for(stored);
  if (!arithmetic) report_bug("a device runs only precisions that it can multiply");
  return device.peak.at(*arithmetic);
}

KernelTime product_time(const DeviceSpec& device, double rows, const Matrix& matrix, Bytes weights_read,
                        FlopRate peak, double activation_bytes) {
  const Flops work{2 * rows * matrix.elements()};
  const Bytes moved = weights_read + Bytes{rows * (matrix.inputs + matrix.outputs) * activation_bytes};
  return KernelTime{device.kernel_overhead_s, 0} +
         overlap(work / (peak * device.compute_efficiency), read_seconds(device, moved));
}

KernelTime gemm_time(const DeviceSpec& device, double rows, const Matrix& matrix, Precision weights,
                     double activation_bytes) {
  return product_time(device, rows, matrix, Bytes{matrix.elements() * element_bytes(weights)},
                      peak_for(device, weights), activation_bytes);
}

}  // namespace racksim
