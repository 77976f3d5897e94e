// Meters every accelerator, and throttles those that are too hot or capped. It has no events: its owner calls
// `look` every 100 ms, but for stretches in which no device works. Like devices that run the same work share
// a meter. A rack's cap is held by feedback: each look scales the power above idle that its devices may draw
// by how far the last period was from the cap, at once downward and by 3% upward.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "models/device/power/power_meter.hpp"
#include "sim/core/event_queue.hpp"

namespace racksim {

class PowerManager {
 public:
  static constexpr Duration period = Duration::from_ticks(100'000'000'000);

  struct Options {
    bool settled = true;
    bool throttles = true;
  };

  /// Devices that share a meter.
  struct Group {
    std::vector<NodeId> nodes;
    std::uint32_t rack = 0;
    PowerMeter meter;
    Temperatures hottest;  ///< Since `reset_peaks`.
    double joules_at_look = 0;
    double busy_s_at_look = 0;
    int idle_looks = 0;
    bool asleep = false;  ///< It has been idle for so long that it is not looked at until it works again.
  };

  /// The arguments must outlive the manager.
  PowerManager(const Topology& topology, const EventQueue& events, NodeSpeeds& speeds, Options options);

  /// Gives the device a meter of its own, which a fault on it needs. Only before `start`.
  void single_out(NodeId node) { singled_out_.insert(node); }
  /// Once all the work has been placed. `other_joules` is the total so far of all but the accelerators.
  void start(std::function<double()> other_joules);

  [[nodiscard]] Instant next_look() const { return next_look_; }
  void look();

  /// `cause` tells overlapping faults apart; without a value, that one has ended. Shares of cooling multiply,
  /// and the lowest cap holds.
  void set_cooling(NodeId node, std::uint32_t cause, std::optional<double> share);
  void set_cap(NodeId node, std::uint32_t cause, std::optional<double> watts);
  void set_rack_cap(std::uint32_t rack, std::uint32_t cause, std::optional<double> watts);

  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  /// The group's meter, brought up to now. Reading it changes nothing.
  [[nodiscard]] PowerMeter read(const Group& group) const;

  void reset_peaks();
  /// Of the accelerators over one period: of them all, and of those in one rack.
  [[nodiscard]] double peak_w() const { return peak_w_; }
  [[nodiscard]] double peak_rack_w() const { return peak_rack_w_; }
  [[nodiscard]] std::size_t rack_count() const { return racks_.size(); }

 private:
  using ByCause = std::map<std::uint32_t, double>;

  struct RackState {
    std::vector<std::size_t> groups;
    double idle_w = 0;
    double asleep_w = 0;
    double watts = 0;  ///< Of its accelerators, in the last period.
    ByCause caps;
    int steps = 0;
  };

  void hold_rack_caps(int looks);
  void set_steps(RackState& rack, int steps);
  void read_activities();
  void prefetch_after(std::size_t index) const;
  void put_idle_groups_to_sleep();
  void wake(Group& group);
  void catch_up(Group& group);
  void apply_caps(Group& group);
  void announce(const Group& group) const;

  const Topology* topology_;
  const EventQueue* events_;
  NodeSpeeds* speeds_;
  Options options_;
  std::set<NodeId> singled_out_;
  std::vector<Group> groups_;
  std::vector<Group*> awake_;         ///< In their order.
  std::vector<Activity> activities_;  ///< Theirs, during a look.
  std::map<NodeId, std::size_t> group_of_;
  std::vector<RackState> racks_;
  std::map<NodeId, ByCause> cooling_;
  std::map<NodeId, ByCause> caps_;
  std::function<double()> other_joules_;
  std::optional<std::pair<Instant, double>> last_other_joules_;  ///< Only while a rack is capped.
  Instant last_look_;
  Instant next_look_ = Instant::never();
  Instant peaks_since_;
  double peak_w_ = 0;
  double peak_rack_w_ = 0;
};

}  // namespace racksim
