// Which of a fleet's replicas serve. The first `wanted` that no outage holds should; any of them that lacks
// its weights waits `start_delay`, then loads them as flows from its hosts. So a spare, being last, takes
// over from a replica that is out, and stands down once that one serves again. Faults are noticed at once.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "models/engine/cache/mover.hpp"
#include "models/serving/deployment_spec.hpp"
#include "sim/core/timed_pool.hpp"

namespace racksim {

/// Why a replica takes no new requests.
struct Outage {
  bool for_good = false;
  bool migrates = false;  ///< Whether the requests that it has move to other replicas.

  friend bool operator==(const Outage&, const Outage&) = default;
};

class Availability {
 public:
  struct Hooks {
    std::function<bool(std::size_t)> has_requests;
    std::function<void()> on_changed;
  };

  /// Throws a LayoutError if the fleet has replicas in reserve and no host reaches one of its devices.
  Availability(const DeploymentSpec& spec, EventQueue& events, Fabric& fabric, Mover& mover, Hooks hooks);

  void set_wanted(std::size_t wanted);
  void begin(std::size_t replica, const Outage& outage);
  void end(std::size_t replica, const Outage& outage);
  /// For a replica in an outage.
  void drop_weights(std::size_t replica);

  [[nodiscard]] bool serves(std::size_t replica) const { return states_[replica].serves; }
  [[nodiscard]] bool starting(std::size_t replica) const { return states_[replica].starting; }
  [[nodiscard]] bool gone_for_good(std::size_t replica) const;
  [[nodiscard]] bool migrates(std::size_t replica) const;
  /// The nearest host of each of the replica's devices; empty if one has none.
  const std::vector<NodeId>& hosts_of(std::size_t replica);

 private:
  struct State {
    std::vector<Outage> outages;
    std::optional<std::vector<NodeId>> hosts;
    bool loaded = false;
    bool starting = false;
    bool serves = false;
    bool retired = false;  ///< It is not needed, and keeps its weights only while it has requests.
  };

  void update();
  void start(std::size_t replica);
  void load_weights(std::size_t replica);

  const DeploymentSpec* spec_;
  EventQueue* events_;
  Fabric* fabric_;
  Mover* mover_;
  Hooks hooks_;
  std::size_t wanted_;
  std::vector<State> states_;
  TimedPool<std::monostate> delays_;  ///< A slot for each replica.
};

}  // namespace racksim
