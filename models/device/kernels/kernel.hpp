// A kernel's time from the data sheet: a fixed cost, plus a smooth maximum of operations over the reachable
// peak and bytes over the reachable bandwidth. It never falls below either. Operands come from memory:
// that a cache may still hold them from the last kernel is left out.
#pragma once

#include "models/hardware/device_spec.hpp"

namespace racksim {

/// Seconds, divided between the two limits by how near each is to binding. The fixed cost counts as compute.
struct KernelTime {
  double compute = 0;
  double memory = 0;
  double arithmetic =
      0;  ///< What its products would take at the peak. It sets power, and is no part of the total.

  [[nodiscard]] double total() const { return compute + memory; }
  KernelTime& operator+=(const KernelTime& other) { return *this = *this + other; }
  friend KernelTime operator+(KernelTime a, KernelTime b) {
    return {a.compute + b.compute, a.memory + b.memory, a.arithmetic + b.arithmetic};
  }
  friend KernelTime operator*(KernelTime a, double times) {
    return {a.compute * times, a.memory * times, a.arithmetic * times};
  }
};

/// What each limit would take if it were the only one.
struct KernelLimits {
  double compute_s = 0;
  double memory_s = 0;
  double latency_s = 0;  ///< Fixed costs, and waits that no rate shortens.
};

/// The time of work that would take `compute_s` and `memory_s` if each were its only limit.
KernelTime overlap(double compute_s, double memory_s);

double read_seconds(const DeviceSpec& device, Bytes bytes);

/// The dense rate for values stored in a precision, which the device must be able to multiply.
FlopRate peak_for(const DeviceSpec& device, Precision stored);

/// The BF16 or FP16 rate; zero if the device has neither.
FlopRate half_precision_peak(const DeviceSpec& device);

/// How many times the units are filled by so many tiles, counting `tail_share` of the last wave's idle
/// places.
double waves(const DeviceSpec& device, double tiles, double tail_share);

KernelTime fixed_cost(const DeviceSpec& device);

/// One kernel that reads and writes so many bytes in all, with its fixed cost.
KernelTime elementwise_time(const DeviceSpec& device, Bytes moved);

/// One kernel that gathers so many scattered rows from the device's own memory, with its fixed cost.
/// It reads an index and whole bursts for each, and waits for both in turn. Writing a result is left out.
KernelTime embedding_time(const DeviceSpec& device, double lookups, Bytes row);

}  // namespace racksim
