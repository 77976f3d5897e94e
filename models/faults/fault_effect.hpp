// What a kind of fault does to the rack while it lasts. To add a kind, see sim/input/faults/kinds.hpp.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "models/faults/fault_spec.hpp"

namespace racksim {

class Damage;
class EventQueue;
class Fabric;
class FaultLog;
class FleetOutages;
class HostCpu;
class NodeSpeeds;
class PowerManager;

/// The parts of the rack that an effect may act on. They outlive it.
struct FaultParts {
  const Topology* topology = nullptr;
  std::uint64_t seed = 0;
  EventQueue* events = nullptr;
  Fabric* fabric = nullptr;
  NodeSpeeds* speeds = nullptr;
  PowerManager* power = nullptr;
  std::map<NodeId, HostCpu>* hosts = nullptr;
  const std::vector<FleetOutages*>* fleets = nullptr;  ///< One for each of the scenario's deployments.
  Damage* damage = nullptr;  ///< Slows links and nodes, so that overlapping faults compose.
  FaultLog* log = nullptr;
};

/// A fault at a set time occurs once, on all that it names. One at random occurs on one node or link at a
/// time; its occurrences overlap, but never on the same one.
struct Occurrence {
  std::uint32_t id = 0;  ///< No other that is under way has it, whatever its fault.
  std::vector<NodeId> nodes;
  std::vector<LinkSpan> links;
  Instant until = Instant::never();  ///< When it will end.
};

class FaultEffect {
 public:
  virtual ~FaultEffect() = default;
  /// Both are called in `Phase::fault`, with the same object, which outlives the run.
  virtual void begin(const Occurrence& occurrence) = 0;
  virtual void end(const Occurrence& occurrence) = 0;
  /// True for an effect that writes its own rows to the log, such as one that takes its nodes in turn.
  [[nodiscard]] virtual bool keeps_own_log() const { return false; }
};

}  // namespace racksim
