// Takes replicas, switches or pools out of use in good order: together for as long as the fault lasts, or in
// turn, as a rolling upgrade does.
#include <deque>

#include "models/faults/effects.hpp"
#include "models/faults/fault_log.hpp"
#include "models/faults/replica_loss.hpp"
#include "models/serving/fleet_outages.hpp"

namespace racksim {
namespace {

class RollingDrain final : public FaultEffect {
 public:
  RollingDrain(const FaultSpec& fault, const FaultParts& parts, const RollSpec& roll)
      : fault_{&fault}, parts_{&parts}, roll_{roll} {
    for (const ReplicaRef& each : replicas_on(fault.nodes, parts))
      turns_.emplace_back(*this, each, each.fleet->spec().replicas[each.replica]);
    for (const NodeId node : switches_and_pools(fault.nodes, *parts.topology))
      turns_.emplace_back(*this, ReplicaRef{}, std::vector{node});
  }

  void begin(const Occurrence& /*occurrence*/) override {
    for (std::int64_t i = 0; i < roll_.at_a_time; ++i) begin_next_turn();
  }
  void end(const Occurrence& /*occurrence*/) override {}
  [[nodiscard]] bool keeps_own_log() const override { return true; }

 private:
  struct Turn {
    Turn(RollingDrain& drain, ReplicaRef its_replica, std::vector<NodeId> nodes)
        : of{its_replica},
          part{drain.parts_->damage->new_part(), std::move(nodes)},
          timer{[this, &drain] { drain.end_turn(*this); }} {}

    ReplicaRef of;  ///< Without a fleet for a switch or a pool.
    Occurrence part;
    Timer timer;
    std::vector<std::size_t> rows;
  };

  void begin_next_turn() {
    if (next_ == turns_.size()) return;
    Turn& turn = turns_[next_++];
    turn.rows.reserve(turn.part.nodes.size());
    for (const NodeId node : turn.part.nodes)
      turn.rows.push_back(parts_->log->open(*fault_, parts_->topology->nodes[node].name, now()));
    if (turn.of.fleet == nullptr) {
      turn.part.until = now() + roll_.out_for;
      parts_->damage->take_down_links(turn.part);
      stay_out(turn);
      return;
    }
    turn.of.fleet->begin_outage(turn.of.replica, {.migrates = roll_.migrates});
    turn.of.fleet->when(turn.of.replica, FleetOutages::Milestone::emptied, [this, &turn] {
      turn.of.fleet->restart(turn.of.replica);
      stay_out(turn);
    });
  }

  void stay_out(Turn& turn) const {
    parts_->events->schedule(turn.timer, now() + roll_.out_for, Phase::fault);
  }

  void end_turn(Turn& turn) {
    const auto pass_on = [this, &turn] {
      for (const std::size_t row : turn.rows) parts_->log->close(row, now());
      begin_next_turn();
    };
    if (turn.of.fleet == nullptr) {
      parts_->damage->undo(turn.part);
      pass_on();
      return;
    }
    turn.of.fleet->end_outage(turn.of.replica, {.migrates = roll_.migrates});
    turn.of.fleet->when(turn.of.replica, FleetOutages::Milestone::started, pass_on);
  }

  [[nodiscard]] Instant now() const { return parts_->events->now(); }

  const FaultSpec* fault_;
  const FaultParts* parts_;
  RollSpec roll_;
  std::deque<Turn> turns_;
  std::size_t next_ = 0;
};

}  // namespace

MakeFaultEffect drain_effect(bool migrates) {
  return [migrates](const FaultSpec& fault, const FaultParts& parts) {
    expect_losses(fault, parts);
    if (migrates) expect_migrations(fault, parts);
    const Outage outage{lasts_for_good(fault), migrates};
    const auto drain = [outage, &parts](const Occurrence& by) {
      for (const auto& [fleet, replica] : replicas_on(by.nodes, parts)) fleet->begin_outage(replica, outage);
      const Topology& topology = *parts.topology;
      parts.damage->change_links(by, changes_around(topology, switches_and_pools(by.nodes, topology), 0));
    };
    return effect_of(drain, [outage, &parts](const Occurrence& by) {
      parts.damage->undo(by);
      for (const auto& [fleet, replica] : replicas_on(by.nodes, parts)) fleet->end_outage(replica, outage);
    });
  };
}

MakeFaultEffect rolling_drain_effect(const RollSpec& roll) {
  return [roll](const FaultSpec& fault, const FaultParts& parts) {
    if (roll.migrates) expect_migrations(fault, parts);
    return std::make_unique<RollingDrain>(fault, parts, roll);
  };
}

}  // namespace racksim
