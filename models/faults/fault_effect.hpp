// What a kind of fault does to the rack while it lasts. effects.hpp lists them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <utility>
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

/// An effect with no state of its own, from two functions of an `Occurrence`.
template <class Begin, class End>
std::unique_ptr<FaultEffect> effect_of(Begin on_begin, End on_end) {
  struct Stateless final : FaultEffect {
    Stateless(Begin first, End last) : at_begin{std::move(first)}, at_end{std::move(last)} {}
    void begin(const Occurrence& occurrence) override { at_begin(occurrence); }
    void end(const Occurrence& occurrence) override { at_end(occurrence); }
    Begin at_begin;
    End at_end;
  };
  return std::make_unique<Stateless>(std::move(on_begin), std::move(on_end));
}

/// An effect that runs a process of its own on each node, between that process's `begin()` and `end()`.
template <class Process>
class PerNode final : public FaultEffect {
 public:
  PerNode(const auto& settings, const FaultSpec& fault, const FaultParts& parts) {
    for (const NodeId node : fault.nodes) processes_.try_emplace(node, settings, fault, node, parts);
  }

  void begin(const Occurrence& occurrence) override {
    for (const NodeId node : occurrence.nodes) processes_.at(node).begin();
  }
  void end(const Occurrence& occurrence) override {
    for (const NodeId node : occurrence.nodes) processes_.at(node).end();
  }

 private:
  std::map<NodeId, Process> processes_;
};

}  // namespace racksim
