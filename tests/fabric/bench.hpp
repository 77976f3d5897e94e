// A fabric with its clock, which is audited after every event and remembers what it was told.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "models/fabric/fabric.hpp"
#include "sim/core/error.hpp"
#include "tests/fabric/systems.hpp"

namespace racksim::testing {

struct Delivery {
  Instant at;
  FabricTime time;
};

struct Bench final : TransferListener, DemandListener {
  explicit Bench(Topology system, std::vector<NodeId> distinct_nodes = {})
      : topology{std::move(system)}, fabric{topology, events, {std::move(distinct_nodes)}} {}
  Bench(const FabricOptions& options, Topology system)
      : topology{std::move(system)}, fabric{topology, events, options} {}

  void on_delivered(std::uint64_t tag, const FabricTime& time) override {
    ensure(delivered.emplace(tag, Delivery{events.now(), time}).second, "a transfer is delivered once");
    if (after_delivery) after_delivery(tag);
  }
  void on_slowdown_changed() override { ++slowdown_changes; }

  void at(double seconds, std::function<void()> action, Phase phase = Phase::arrival) {
    events.schedule(timers.emplace_back(std::move(action)), Instant::from_seconds(seconds), phase);
  }

  /// Returns the tag, which counts up from 0.
  std::uint64_t send_at(double seconds, const Transfer& transfer) {
    at(seconds, [this, transfer, tag = next_tag] { fabric.send(transfer, *this, tag); });
    return next_tag++;
  }

  TransferId send(const Transfer& transfer) { return fabric.send(transfer, *this, next_tag++); }

  void set_bandwidth_at(double seconds, std::size_t link, double gigabytes_per_s) {
    at(
        seconds,
        [this, link, gigabytes_per_s] { fabric.set_bandwidth(link, Bandwidth{gigabytes_per_s * giga}); },
        Phase::fault);
  }

  /// Sends a transfer now, runs to the end and returns the transfer's time.
  FabricTime time_of(const Transfer& transfer) {
    const std::uint64_t tag = next_tag;
    send(transfer);
    run();
    return delivered.at(tag).time;
  }

  void run() {
    while (events.fire_next()) fabric.audit();
  }

  void run_until(double seconds) {
    const Instant end = Instant::from_seconds(seconds);
    while (events.next_time() <= end && events.fire_next()) fabric.audit();
    events.advance_to(end);
  }

  [[nodiscard]] double finish_s(std::uint64_t tag) const { return delivered.at(tag).at.seconds(); }

  [[nodiscard]] LinkUsage usage_of(std::string_view name) const {
    const std::vector<LinkUsage> usage = fabric.usage();
    const auto found = std::ranges::find(usage, name, &LinkUsage::name);
    ensure(found != usage.end(), name);
    return *found;
  }

  Topology topology;
  EventQueue events;
  Fabric fabric;
  std::deque<Timer> timers;
  std::map<std::uint64_t, Delivery> delivered;
  std::function<void(std::uint64_t)> after_delivery;
  std::uint64_t next_tag = 0;
  int slowdown_changes = 0;
};

inline Bytes gigabytes(double count) { return Bytes{count * giga}; }

}  // namespace racksim::testing
