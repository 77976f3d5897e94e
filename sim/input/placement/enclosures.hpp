// How accelerators nest, read from the wiring: in copies of the system, scale-up domains, the trays of a
// switch or a host, and packages. Level 0 is the whole system, each level divides the one before, and the
// last has single devices.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "models/hardware/topology.hpp"

namespace racksim::placement {

class Enclosures {
 public:
  Enclosures(const Topology& topology, std::span<const NodeId> devices);

  [[nodiscard]] std::size_t levels() const { return levels_.size(); }
  /// A level's enclosures are numbered so that those within one of an earlier level are consecutive.
  [[nodiscard]] std::size_t of(NodeId device, std::size_t level) const { return levels_[level].of[device]; }
  /// The devices in the level's largest.
  [[nodiscard]] std::size_t largest(std::size_t level) const { return levels_[level].largest; }
  /// Whether the devices lie in more enclosures of the level than so many need.
  [[nodiscard]] bool straddles(std::span<const NodeId> devices, std::size_t level) const;

 private:
  struct Level {
    std::vector<std::size_t> of;  ///< By node.
    std::size_t count = 1;
    std::size_t largest = 0;
  };

  /// Adds a level if the labels, which are by node, divide the last.
  void divide(std::span<const NodeId> devices, const std::vector<std::size_t>& labels);

  std::vector<Level> levels_;
};

}  // namespace racksim::placement
