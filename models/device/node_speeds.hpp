// How fast each accelerator and host runs now, as a share of its healthy speed.
#pragma once

#include <vector>

#include "models/hardware/topology.hpp"

namespace racksim {

class SpeedListener {
 public:
  virtual ~SpeedListener() = default;
  virtual void on_speed_changed() = 0;
};

class NodeSpeeds {
 public:
  explicit NodeSpeeds(std::size_t nodes) : speeds_(nodes, 1.0), listeners_(nodes) {}

  [[nodiscard]] double of(NodeId node) const { return speeds_[node]; }
  void watch(NodeId node, SpeedListener& listener) { listeners_[node].push_back(&listener); }

  void set(NodeId node, double speed) {
    speeds_[node] = speed;
    for (SpeedListener* listener : listeners_[node]) listener->on_speed_changed();
  }

 private:
  std::vector<double> speeds_;
  std::vector<std::vector<SpeedListener*>> listeners_;
};

}  // namespace racksim
