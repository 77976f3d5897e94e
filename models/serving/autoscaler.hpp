// Keeps enough replicas in service for the load. Every `every` it wants outstanding / target of them. A new
// one waits `start_delay`, then loads its weights over its host links; one is retired, and drains, only after
// fewer have been wanted for `cooldown`.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "models/serving/deployment_spec.hpp"
#include "models/serving/mover.hpp"
#include "sim/core/timed_pool.hpp"

namespace racksim {

class Autoscaler {
 public:
  struct Hooks {
    std::function<std::int64_t()> outstanding;
    std::function<bool(std::size_t)> still_draining;
    std::function<void(std::size_t, bool)> set_in_service;
  };

  /// The first `min` replicas must be in service. Throws a LayoutError if no host reaches a device.
  Autoscaler(const DeploymentSpec& spec, EventQueue& events, Fabric& fabric, Mover& mover, Hooks hooks);

 private:
  void review();
  void load_weights(std::size_t replica);

  const DeploymentSpec* spec_;
  EventQueue* events_;
  Mover* mover_;
  Hooks hooks_;
  std::vector<std::vector<NodeId>> hosts_;  ///< For each device of each replica.
  std::vector<bool> starting_;
  std::size_t wanted_;  ///< The first so many replicas are in service or starting.
  Instant last_needed_;
  Timer review_{[this] { review(); }};
  TimedPool<std::size_t> delays_;
};

}  // namespace racksim
