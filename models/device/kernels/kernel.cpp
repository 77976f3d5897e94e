#include "models/device/kernels/kernel.hpp"

#include <algorithm>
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

FlopRate half_precision_peak(const DeviceSpec& device) {
  for (const Precision half : {Precision::bf16, Precision::fp16}) {
    if (const auto found = device.peak.find(half); found != device.peak.end()) return found->second;
  }
  return {};
}

double waves(const DeviceSpec& device, double tiles, double tail_share) {
  const double filled = tiles / device.units;
  return filled + tail_share * (std::ceil(filled) - filled);
}

KernelTime fixed_cost(const DeviceSpec& device) { return {device.architecture.kernel_overhead_s, 0}; }

KernelTime elementwise_time(const DeviceSpec& device, Bytes moved) {
  return fixed_cost(device) + KernelTime{0, read_seconds(device, moved)};
}

KernelTime embedding_time(const DeviceSpec& device, double lookups, Bytes row) {
  constexpr double burst_bytes = 64;
  constexpr double index_bytes = 8;
  constexpr double load_bytes = 128;
  const Bytes moved{lookups * (std::ceil(row.value / burst_bytes) * burst_bytes + index_bytes)};
  // Little's law: a short row takes a whole place among the loads in flight.
  const double rounds = lookups * std::ceil(row.value / load_bytes) / device.loads_in_flight;
  const double streaming_s = std::max(read_seconds(device, moved), rounds * device.load_latency_s);
  return fixed_cost(device) + KernelTime{0, 2 * device.load_latency_s + streaming_s};
}

}  // namespace racksim
