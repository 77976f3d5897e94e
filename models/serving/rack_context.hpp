#pragma once

#include <cstdint>
#include <map>

#include "models/device/host_cpu.hpp"
#include "models/engine/execution/step_clock.hpp"
#include "models/engine/request.hpp"

namespace racksim {

/// What all the deployments of one run share.
struct RackContext {
  const Topology* topology = nullptr;
  const ScaleUpWiring* wiring = nullptr;
  EventQueue* events = nullptr;
  Fabric* fabric = nullptr;
  NodeSpeeds* speeds = nullptr;
  std::map<NodeId, HostCpu>* hosts = nullptr;
  RequestObserver* observer = nullptr;
  std::uint64_t seed = 0;
  bool shortcuts = true;
};

}  // namespace racksim
