// Where faults and heat meet the work on each accelerator and host: how fast it runs now, as a share of its
// healthy speed, and what it has done so far.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "models/hardware/topology.hpp"
#include "sim/core/prefetch.hpp"

namespace racksim {

/// The shares of a device's clock and of its memory bandwidth that heat and power caps leave.
struct Throttle {
  double compute = 1;
  double memory = 1;

  friend bool operator==(const Throttle&, const Throttle&) = default;
};

/// Totals since the start. Kernel times are those of a healthy device, so they measure work done.
struct Activity {
  double busy_s = 0;
  double compute_s = 0;
  double memory_s = 0;
  double hidden_arithmetic_s = 0;  ///< The part of `memory_s` that draws as `compute_s` does.
};

class SpeedListener {
 public:
  virtual ~SpeedListener() = default;
  virtual void on_speed_changed() = 0;
  /// What it has run on each of its devices, up to now.
  [[nodiscard]] virtual Activity activity() const { return {}; }

 private:
  friend class NodeSpeeds;
  bool awaited_ = false;
};

class StepLog;

class NodeSpeeds {
 public:
  explicit NodeSpeeds(std::size_t nodes) : nodes_(nodes) {}

  [[nodiscard]] double of(NodeId node) const { return nodes_[node].speed; }
  [[nodiscard]] Throttle throttle(NodeId node) const { return nodes_[node].throttle; }
  [[nodiscard]] std::int64_t ecc_events(NodeId node) const { return nodes_[node].ecc_events; }
  /// Those that run on the node. Devices with the same ones have the same activity.
  [[nodiscard]] const std::vector<SpeedListener*>& users(NodeId node) const { return nodes_[node].listeners; }

  /// Of an accelerator. Reading it changes nothing.
  [[nodiscard]] Activity activity(NodeId node) const {
    if (users(node).size() == 1) return users(node).front()->activity();
    Activity sum;
    for (const SpeedListener* listener : users(node)) {
      const Activity own = listener->activity();
      sum = {sum.busy_s + own.busy_s, sum.compute_s + own.compute_s, sum.memory_s + own.memory_s,
             sum.hidden_arithmetic_s + own.hidden_arithmetic_s};
    }
    return sum;
  }

  /// What `activity` reads.
  void prefetch(NodeId node, int stage) const {
    constexpr std::size_t usual_user_bytes = 576;
    if (stage == 0) {
      prefetch_bytes(&nodes_[node], sizeof(State));
    } else if (stage == 1) {
      prefetch_bytes(static_cast<const void*>(users(node).data()));
    } else if (!users(node).empty()) {
      prefetch_bytes(users(node).front(), usual_user_bytes);
    }
  }

  void watch(NodeId node, SpeedListener& listener) { nodes_[node].listeners.push_back(&listener); }

  /// A speed of zero pauses what runs there.
  void set(NodeId node, double speed) {
    nodes_[node].speed = speed;
    announce(node);
  }
  void set_throttle(NodeId node, Throttle throttle) {
    if (throttle == nodes_[node].throttle) return;
    nodes_[node].throttle = throttle;
    announce(node);
  }
  /// Has the node listed by `take_woken` once any of its users starts work.
  void await_work(NodeId node) const {
    for (SpeedListener* listener : users(node)) listener->awaited_ = true;
  }
  /// A user calls it as it starts work.
  void note_work(SpeedListener& user, std::span<const NodeId> its_nodes) {
    if (!user.awaited_) [[likely]]
      return;
    user.awaited_ = false;
    woken_.insert(woken_.end(), its_nodes.begin(), its_nodes.end());
  }
  std::vector<NodeId> take_woken() { return std::exchange(woken_, {}); }
  void add_ecc_event(NodeId node) { ++nodes_[node].ecc_events; }

  StepLog* step_log = nullptr;  ///< Told of every step, if there is one.

 private:
  struct State {
    double speed = 1;
    Throttle throttle;
    std::int64_t ecc_events = 0;
    std::vector<SpeedListener*> listeners;
  };

  void announce(NodeId node) const {
    for (SpeedListener* listener : users(node)) listener->on_speed_changed();
  }

  std::vector<State> nodes_;
  std::vector<NodeId> woken_;
};

}  // namespace racksim
