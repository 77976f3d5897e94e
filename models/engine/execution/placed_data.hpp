// Weights or embedding tables that a replica reads in every step, wherever they are kept. Reads from a host
// or a pool are a standing demand on the links to it; they do not overlap the step's other work.
#pragma once

#include <optional>
#include <vector>

#include "models/engine/execution/executor.hpp"
#include "models/engine/execution/step_clock.hpp"
#include "models/engine/replica_spec.hpp"

namespace racksim {

/// The node of that tier nearest to the device, if any reaches it.
std::optional<NodeId> memory_node(Fabric& fabric, NodeId device, MemoryTier tier);

class PlacedData {
 public:
  /// Adds its channel, if it needs one. Every device of the site must have a `memory_node`.
  PlacedData(const PlacedSpec& spec, const DeviceSpec& device, const Site& site, Channels& channels);

  /// `bytes` are read by each device.
  [[nodiscard]] TimedOp reads(Bytes bytes) const;

  friend bool operator==(const PlacedData&, const PlacedData&) = default;

 private:
  const DeviceSpec* device_;
  double remote_share_;  ///< Of the bytes read.
  std::size_t channel_ = 0;
  Bandwidth rate_;
  double round_trip_s_ = 0;
  double load_latency_s_ = 0;
  bool reads_hbm_;  ///< Whether the rest is counted here, as it is not where kernels read it.
};

}  // namespace racksim
