// What a data sheet says of an accelerator or a host, and the share of it that kernels reach.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "models/hardware/precision.hpp"
#include "sim/core/units.hpp"

namespace racksim {

struct DeviceSpec {
  std::string name;
  Bytes memory;
  Bandwidth memory_bandwidth;
  std::map<Precision, FlopRate> peak;  ///< Dense rates, for the precisions that the device can multiply.
  double compute_efficiency = 1;       ///< Of the peak, in a large matrix product.
  double attention_efficiency = 1;     ///< Of the peak, in attention over a long prompt.
  double memory_efficiency = 1;        ///< Of the bandwidth, in a long read.
  double kernel_overhead_s = 0;
  double load_latency_s = 0;   ///< Of an idle load from its own memory.
  double loads_in_flight = 1;  ///< How many loads it can wait for at once.
  std::string library;         ///< Its maker's collective library.

  /// The precision in which values stored as `stored` are multiplied: that one, or the next wider one that
  /// the device has.
  [[nodiscard]] std::optional<Precision> arithmetic_for(Precision stored) const;

  friend bool operator==(const DeviceSpec&, const DeviceSpec&) = default;
};

struct HostSpec {
  std::string name;
  int cores = 1;
  Bytes memory;
  double load_latency_s = 0;
};

}  // namespace racksim
