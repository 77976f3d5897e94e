#include "models/device/power/power_manager.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

namespace racksim {
namespace {

constexpr double rack_step = 0.97;
constexpr int most_rack_steps = 140;
constexpr int looks_before_sleep = 600;

void set_or_erase(std::map<std::uint32_t, double>& values, std::uint32_t cause, std::optional<double> value) {
  if (value) {
    values[cause] = *value;
  } else {
    values.erase(cause);
  }
}

double lowest(const std::map<std::uint32_t, double>& caps) {
  double least = std::numeric_limits<double>::infinity();
  for (const auto& [cause, watts] : caps) least = std::min(least, watts);
  return least;
}

}  // namespace

PowerManager::PowerManager(const Topology& topology, const EventQueue& events, NodeSpeeds& speeds,
                           Options options)
    : topology_{&topology}, events_{&events}, speeds_{&speeds}, options_{options} {}

void PowerManager::start(std::function<double()> other_joules) {
  other_joules_ = std::move(other_joules);
  using Likeness =
      std::tuple<std::vector<SpeedListener*>, const DeviceSpec*, std::uint32_t, std::optional<NodeId>>;
  std::map<Likeness, std::size_t> places;
  for (NodeId node = 0; node < topology_->nodes.size(); ++node) {
    const NodeSpec& spec = topology_->nodes[node];
    const std::uint32_t rack = spec.copy.value_or(0);
    if (rack >= racks_.size()) racks_.resize(rack + 1);
    if (!spec.device || !spec.device->power) continue;
    const std::optional<NodeId> alone = singled_out_.contains(node) ? std::optional{node} : std::nullopt;
    const auto [place, added] =
        places.try_emplace({speeds_->users(node), spec.device.get(), rack, alone}, groups_.size());
    if (added) {
      racks_[rack].groups.push_back(groups_.size());
      groups_.push_back({{}, rack, PowerMeter{*spec.device, options_.settled}});
    }
    Group& group = groups_[place->second];
    group.nodes.push_back(node);
    racks_[rack].idle_w += group.meter.power().idle_w;
    group_of_[node] = place->second;
  }
  for (Group& group : groups_) awake_.push_back(&group);
  if (!groups_.empty()) next_look_ = Instant{} + period;
}

void PowerManager::look() {
  const Instant now = events_->now();
  const Duration span = now - last_look_;
  const double span_s = span.seconds();
  const int looks = static_cast<int>(std::min<std::int64_t>(span.ticks() / period.ticks(), most_rack_steps));
  for (const NodeId node : speeds_->take_woken()) {
    if (const auto found = group_of_.find(node); found != group_of_.end()) wake(groups_[found->second]);
  }
  for (RackState& rack : racks_) rack.watts = rack.asleep_w;
  bool worked = false;
  bool any_drowsy = false;
  bool any_to_govern = false;
  read_activities();
  for (std::size_t index = 0; index < awake_.size(); ++index) {
    Group& group = *awake_[index];
    group.meter.advance(now, activities_[index]);
    const DeviceTotals& totals = group.meter.totals();
    racks_[group.rack].watts += (totals.joules - std::exchange(group.joules_at_look, totals.joules)) /
                                span_s * real(group.nodes.size());
    const bool is_idle = std::exchange(group.busy_s_at_look, totals.work.busy_s) == totals.work.busy_s;
    worked = worked || !is_idle;
    group.idle_looks = is_idle ? group.idle_looks + 1 : 0;
    any_drowsy = any_drowsy || group.idle_looks >= looks_before_sleep;
    const Temperatures temperatures = group.meter.temperatures();
    any_to_govern = any_to_govern || group.meter.needs_governing(temperatures);
    group.hottest = {std::max(group.hottest.die_c, temperatures.die_c),
                     std::max(group.hottest.hbm_c, temperatures.hbm_c)};
  }
  // Only once all are read, since a throttle revises the progress of the device's whole replica.
  if (any_to_govern && options_.throttles) {
    for (Group* group : awake_) {
      if (group->meter.govern(looks)) announce(*group);
    }
  }
  if (last_look_ >= peaks_since_) {
    double watts = 0;
    for (const RackState& rack : racks_) {
      watts += rack.watts;
      peak_rack_w_ = std::max(peak_rack_w_, rack.watts);
    }
    peak_w_ = std::max(peak_w_, watts);
  }
  last_look_ = now;
  hold_rack_caps(looks);
  if (any_drowsy) put_idle_groups_to_sleep();
  next_look_ = now + period;
  // Only an event can start work, so idle devices need no look before the period of the next one.
  if (const Instant next = events_->next_time(); !worked && next != Instant::never())
    next_look_ = std::max(next_look_, Instant{} + period * (next.ticks() / period.ticks()));
}

// Apart from the meters, whose long sums can then overlap without a mispredicted branch between them.
void PowerManager::read_activities() {
  activities_.resize(awake_.size());
  for (std::size_t index = 0; index < awake_.size(); ++index) {
    if (awake_.size() > replicas_in_a_cache) prefetch_after(index);
    activities_[index] = speeds_->activity(awake_[index]->nodes.front());
  }
}

void PowerManager::prefetch_after(std::size_t index) const {
  constexpr std::size_t groups_a_miss = 3;
  if (index + 5 * groups_a_miss >= awake_.size()) return;
  const auto ahead = [&](std::size_t misses) -> const Group& {
    return *awake_[index + misses * groups_a_miss];
  };
  prefetch_bytes(&ahead(5), sizeof(Group));
  prefetch_bytes(ahead(4).nodes.data());
  speeds_->prefetch(ahead(3).nodes.front(), 0);
  speeds_->prefetch(ahead(2).nodes.front(), 1);
  speeds_->prefetch(ahead(1).nodes.front(), 2);
}

// An idle device only cools, so unless it is held back, looking at it would change nothing.
void PowerManager::put_idle_groups_to_sleep() {
  for (Group* group : awake_) {
    if (group->idle_looks < looks_before_sleep) continue;
    group->idle_looks = 0;
    if (!group->meter.is_unhindered()) continue;
    group->asleep = true;
    racks_[group->rack].asleep_w += group->meter.power().idle_w * real(group->nodes.size());
    speeds_->await_work(group->nodes.front());
  }
  std::erase_if(awake_, [](const Group* group) { return group->asleep; });
}

void PowerManager::wake(Group& group) {
  if (!std::exchange(group.asleep, false)) return;
  group.meter.idle_until(last_look_);
  group.joules_at_look = group.meter.totals().joules;
  racks_[group.rack].asleep_w -= group.meter.power().idle_w * real(group.nodes.size());
  awake_.insert(std::ranges::lower_bound(awake_, &group), &group);
}

void PowerManager::hold_rack_caps(int looks) {
  if (!last_other_joules_ || last_other_joules_->first == events_->now()) return;
  const auto [since, joules_then] = *last_other_joules_;
  const double joules = other_joules_();
  last_other_joules_ = {events_->now(), joules};
  const double others_w = (joules - joules_then) / (events_->now() - since).seconds() / real(racks_.size());
  for (RackState& rack : racks_) {
    if (rack.caps.empty()) continue;
    const double room_w = lowest(rack.caps) - others_w - rack.idle_w;
    const double used_w = rack.watts - rack.idle_w;
    if (room_w <= 0) {
      set_steps(rack, most_rack_steps);
    } else if (used_w > room_w) {
      set_steps(rack,
                rack.steps + static_cast<int>(std::ceil(std::log(room_w / used_w) / std::log(rack_step))));
    } else if (used_w < room_w * rack_step) {
      set_steps(rack, rack.steps - looks);
    }
  }
}

void PowerManager::set_steps(RackState& rack, int steps) {
  steps = std::clamp(steps, 0, most_rack_steps);
  if (std::exchange(rack.steps, steps) == steps) return;
  for (const std::size_t group : rack.groups) catch_up(groups_[group]);
  for (const std::size_t group : rack.groups) apply_caps(groups_[group]);
}

void PowerManager::set_cooling(NodeId node, std::uint32_t cause, std::optional<double> share) {
  Group& group = groups_[group_of_.at(node)];
  catch_up(group);
  set_or_erase(cooling_[node], cause, share);
  double left = 1;
  for (const auto& [each, factor] : cooling_[node]) left *= factor;
  group.meter.set_cooling(left);
}

void PowerManager::set_cap(NodeId node, std::uint32_t cause, std::optional<double> watts) {
  if (!options_.throttles) return;
  Group& group = groups_[group_of_.at(node)];
  catch_up(group);
  set_or_erase(caps_[node], cause, watts);
  apply_caps(group);
}

void PowerManager::set_rack_cap(std::uint32_t rack, std::uint32_t cause, std::optional<double> watts) {
  if (!options_.throttles) return;
  set_or_erase(racks_.at(rack).caps, cause, watts);
  if (racks_[rack].caps.empty()) set_steps(racks_[rack], 0);
  if (std::ranges::all_of(racks_, [](const RackState& each) { return each.caps.empty(); })) {
    last_other_joules_.reset();
  } else if (!last_other_joules_) {
    last_other_joules_ = {events_->now(), other_joules_()};
  }
}

PowerMeter PowerManager::read(const Group& group) const {
  PowerMeter meter = group.meter;
  if (group.asleep) meter.idle_until(last_look_);
  meter.advance(events_->now(), speeds_->activity(group.nodes.front()));
  return meter;
}

void PowerManager::reset_peaks() {
  peaks_since_ = events_->now();
  peak_w_ = 0;
  peak_rack_w_ = 0;
  for (Group& group : groups_) {
    wake(group);
    group.hottest = {};
  }
}

void PowerManager::catch_up(Group& group) {
  wake(group);
  group.meter.advance(events_->now(), speeds_->activity(group.nodes.front()));
}

void PowerManager::apply_caps(Group& group) {
  const auto own = caps_.find(group.nodes.front());
  group.meter.set_caps(own == caps_.end() ? std::numeric_limits<double>::infinity() : lowest(own->second),
                       std::pow(rack_step, racks_[group.rack].steps));
  announce(group);
}

void PowerManager::announce(const Group& group) const {
  for (const NodeId node : group.nodes) speeds_->set_throttle(node, group.meter.throttle());
}

}  // namespace racksim
