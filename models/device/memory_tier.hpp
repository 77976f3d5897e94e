// Scattered reads from one tier of memory. A device keeps a fixed number of loads in flight, so the reads
// take one load's latency plus the longer of their bytes over the bandwidth and their rounds of loads.
#pragma once

#include <algorithm>

#include "models/hardware/device_spec.hpp"

namespace racksim {

/// A load's latency over its idle latency, when the memory's bandwidth is `load` used. The form is a single
/// queue's; its slope and its ceiling are those of DDR5 measured with Intel MLC (110 ns idle, 125 ns at half
/// load, 370 ns when saturated; SlugLab/CXLMemSim, artifact/mlc-sapphirerapids.txt).
inline double loaded_latency_factor(double load) {
  constexpr double slope = 0.16;
  constexpr double ceiling = 3.4;
  return load >= 1 ? ceiling : std::min(ceiling, 1 + slope * load / (1 - load));
}

struct TierRead {
  double moving_s = 0;  ///< Bytes over bandwidth.
  double rounds = 0;    ///< Idle latencies that moving the bytes does not hide.
  double own_load = 0;  ///< The share of the bandwidth that these reads use while they last.
};

inline TierRead read_from_tier(const DeviceSpec& device, Bytes bytes, Bandwidth bandwidth, double latency_s) {
  constexpr Bytes load_size{128};
  if (bytes.value == 0) return {};
  const double moving_s = bytes / bandwidth;
  const double hidden_rounds = latency_s > 0 ? moving_s / latency_s : 0;
  const double rounds = 1 + std::max(0.0, bytes / load_size / device.loads_in_flight - hidden_rounds);
  return {moving_s, rounds, moving_s / (moving_s + rounds * latency_s)};
}

}  // namespace racksim
