// Faults that slow links and nodes for a span of time. Where several overlap their factors multiply, and the
// lowest of their bandwidths stands in for the healthy one.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "models/device/node_speeds.hpp"
#include "models/fabric/fabric.hpp"

namespace racksim {

/// What a fault does to the first `count` parallel links of one entry of `Topology::links`.
struct LinkChange {
  std::size_t link = 0;
  int count = 1;
  double factor = 1;
  std::optional<Bandwidth> bandwidth;
};

struct NodeChange {
  NodeId node = 0;
  double factor = 1;
};

struct FaultSpec {
  std::string name;
  Instant start;
  Instant end = Instant::never();
  std::vector<LinkChange> links;
  std::vector<NodeChange> nodes;
};

class Faults {
 public:
  /// All the arguments must outlive this.
  Faults(const std::vector<FaultSpec>& specs, const Topology& topology, EventQueue& events, Fabric& fabric,
         NodeSpeeds& speeds);

 private:
  void toggle(std::size_t fault);
  void update_link(std::size_t link);
  [[nodiscard]] double speed_of(NodeId node) const;

  const std::vector<FaultSpec>* specs_;
  const Topology* topology_;
  EventQueue* events_;
  Fabric* fabric_;
  NodeSpeeds* speeds_;
  std::deque<Timer> timers_;
  std::vector<const FaultSpec*> active_;
};

}  // namespace racksim
