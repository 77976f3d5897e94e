// A kernel's time from the data sheet: a fixed cost, plus a smooth maximum of operations over the reachable
// peak and bytes over the reachable bandwidth. It never falls below either. Caches are left out.
#pragma once

#include "models/hardware/device_spec.hpp"
#include "models/networks/llm.hpp"

namespace racksim {

/// Seconds, divided between the two limits by how near each is to binding. The fixed cost counts as compute.
struct KernelTime {
  double compute = 0;
  double memory = 0;

  [[nodiscard]] double total() const { return compute + memory; }
  KernelTime& operator+=(const KernelTime& other) { return *this = *this + other; }
  friend KernelTime operator+(KernelTime a, KernelTime b) {
    return {a.compute + b.compute, a.memory + b.memory};
  }
  friend KernelTime operator*(KernelTime a, double times) { return {a.compute * times, a.memory * times}; }
};

/// The time of work that would take `compute_s` and `memory_s` if each were its only limit.
KernelTime overlap(double compute_s, double memory_s);

double read_seconds(const DeviceSpec& device, Bytes bytes);

/// The dense rate for values stored in a precision, which the device must be able to multiply.
FlopRate peak_for(const DeviceSpec& device, Precision stored);

/// One kernel in which each of `rows` activations meets a matrix of this shape, and `weights_read` are read.
KernelTime product_time(const DeviceSpec& device, double rows, const Matrix& matrix, Bytes weights_read,
                        FlopRate peak, double activation_bytes);

/// `rows` activations of `activation_bytes` an element, times one weight matrix.
KernelTime gemm_time(const DeviceSpec& device, double rows, const Matrix& matrix, Precision weights,
                     double activation_bytes);

}  // namespace racksim
