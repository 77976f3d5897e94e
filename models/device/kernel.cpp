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
  return bytes / (device.memory_bandwidth * device.architecture.memory_efficiency);
}

FlopRate peak_for(const DeviceSpec& device, Precision stored) {
  const std::optional<Precision> arithmetic = device.arithmetic_for(stored);
  if (!arithmetic) report_bug("a device runs only precisions that it can multiply");
  return device.peak.at(*arithmetic);
}

KernelTime fixed_cost(const DeviceSpec& device) { return {device.architecture.kernel_overhead_s, 0}; }

KernelTime elementwise_time(const DeviceSpec& device, Bytes moved) {
  return fixed_cost(device) + KernelTime{0, read_seconds(device, moved)};
}

KernelTime embedding_time(const DeviceSpec& device, double lookups, Bytes row) {
  return elementwise_time(device, row * lookups);
}

}  // namespace racksim
