// What a data sheet says of an accelerator or a host, and the share of it that kernels reach.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "models/hardware/architecture.hpp"
#include "models/hardware/conv_library.hpp"
#include "models/hardware/power_spec.hpp"
#include "models/hardware/precision.hpp"
#include "sim/core/units.hpp"

namespace racksim {

struct DeviceSpec {
  std::string name;
  Bytes memory;
  Bandwidth memory_bandwidth;
  std::map<Precision, FlopRate> peak;  ///< Dense rates, for the precisions that the device can multiply.
  double units = 1;                    ///< Compute units, or multiprocessors.
  double clock_hz = 1;
  /// Under load, against the architecture's reference device: a higher power limit holds a higher clock.
  double clock_factor = 1;
  Architecture architecture;
  ConvLibrary convolution;
  double load_latency_s = 0;   ///< Of an idle load from its own memory.
  double exit_latency_s = 0;   ///< The part of that which a load from a host or a pool pays too.
  double loads_in_flight = 1;  ///< How many loads it can wait for at once.
  std::string library;         ///< Its maker's collective library.
  std::optional<PowerSpec> power;
  ThermalSpec thermal;  ///< Only with `power`.

  /// The precision in which values stored as `stored` are multiplied: that one, or the next wider one that
  /// the device has.
  [[nodiscard]] std::optional<Precision> arithmetic_for(Precision stored) const;

  friend bool operator==(const DeviceSpec&, const DeviceSpec&) = default;
};

struct HostSpec {
  std::string name;
  int cores = 1;
  double core_speed = 1;  ///< Of one thread, against the x86 servers that the engines were fitted on.
  Bytes memory;
  double load_latency_s = 0;
  std::optional<Bandwidth> memory_bandwidth;
  std::optional<double> idle_w;
  double busy_w = 0;  ///< With every core busy.
};

}  // namespace racksim
