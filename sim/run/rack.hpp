// A scenario's hardware and deployments, assembled on one clock.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "models/device/power/power_manager.hpp"
#include "models/fabric/collectives/domains.hpp"
#include "models/faults/faults.hpp"
#include "models/serving/deployment.hpp"
#include "sim/input/scenario.hpp"

namespace racksim {

struct Rack {
  /// Throws a LayoutError if parts that must talk cannot reach each other. The arguments must outlive the
  /// rack.
  Rack(const Scenario& scenario, RequestObserver& observer, bool shortcuts);

  /// Checks every invariant, between events.
  void audit() const;

  EventQueue events;
  ScaleUpWiring wiring;
  Fabric fabric;
  NodeSpeeds speeds;
  PowerManager power;
  std::map<NodeId, HostCpu> hosts;
  std::map<std::size_t, Deployment> deployments;  ///< By the index of the spec that requests enter by.
  std::vector<Fleet*> fleets;                     ///< For each spec.
  std::vector<FleetOutages*> outages;             ///< Likewise.
  std::unique_ptr<Faults> faults;                 ///< Made last, since its effects act on all the rest.
};

}  // namespace racksim
