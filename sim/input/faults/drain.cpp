// Takes replicas, switches or pools out of use in good order: together for as long as the fault lasts, or in
// turn, as a rolling upgrade does.
#include <algorithm>
#include <deque>

#include "models/faults/damage.hpp"
#include "models/faults/fault_log.hpp"
#include "models/faults/replica_loss.hpp"
#include "models/serving/fleet_outages.hpp"
#include "sim/input/faults/kinds.hpp"

namespace racksim {
namespace {

std::vector<NodeId> switches_and_pools(std::vector<NodeId> nodes, const Topology& topology) {
  std::erase_if(nodes, [&](NodeId node) { return topology.nodes[node].device || topology.nodes[node].host; });
  return nodes;
}

class Drain final : public FaultEffect {
 public:
  Drain(const FaultParts& parts, Outage outage) : parts_{&parts}, outage_{outage} {}

  void begin(const Occurrence& occurrence) override {
    for (const auto& [fleet, replica] : replicas_on(occurrence.nodes, *parts_))
      fleet->begin_outage(replica, outage_);
    const Topology& topology = *parts_->topology;
    parts_->damage->change_links(occurrence,
                                 changes_around(topology, switches_and_pools(occurrence.nodes, topology), 0));
  }

  void end(const Occurrence& occurrence) override {
    parts_->damage->undo(occurrence);
    for (const auto& [fleet, replica] : replicas_on(occurrence.nodes, *parts_))
      fleet->end_outage(replica, outage_);
  }

 private:
  const FaultParts* parts_;
  Outage outage_;
};

struct Roll {
  Outage outage;
  std::int64_t at_a_time = 1;
  Duration out_for;
};

class RollingDrain final : public FaultEffect {
 public:
  RollingDrain(const FaultSpec& fault, const FaultParts& parts, const Roll& roll)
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
    turn.of.fleet->begin_outage(turn.of.replica, roll_.outage);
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
    turn.of.fleet->end_outage(turn.of.replica, roll_.outage);
    turn.of.fleet->when(turn.of.replica, FleetOutages::Milestone::started, pass_on);
  }

  [[nodiscard]] Instant now() const { return parts_->events->now(); }

  const FaultSpec* fault_;
  const FaultParts* parts_;
  Roll roll_;
  std::deque<Turn> turns_;
  std::size_t next_ = 0;
};

void read_drain(FaultReader& reader, FaultSpec& fault) {
  MapReader& map = reader.map;
  fault.nodes = reader.nodes();
  const bool migrates = map.choice("requests") == 1;
  if (!map.has("out_for")) {
    map.refuse("at_a_time", "needs 'out_for', the time for which each stays out once it has emptied");
    fault.make_effect = [migrates](const FaultSpec& spec, const FaultParts& parts) {
      expect_losses(spec, parts);
      if (migrates) expect_migrations(spec, parts);
      return std::make_unique<Drain>(parts, Outage{lasts_for_good(spec), migrates});
    };
    return;
  }
  for (const char* name : {"for", "mtbf"})
    map.refuse(name, "cannot stand beside 'out_for'; a rolling drain runs once, until each has had its turn");
  const Roll roll{{.migrates = migrates}, map.count("at_a_time"), map.duration("out_for")};
  fault.own_wait = roll.out_for;
  fault.make_effect = [roll](const FaultSpec& spec, const FaultParts& parts) {
    if (roll.outage.migrates) expect_migrations(spec, parts);
    return std::make_unique<RollingDrain>(spec, parts, roll);
  };
}

}  // namespace

FaultKind drain_fault() {
  return {
      {"drain",
       "Sends no new requests to the replicas on an accelerator or a host, and no traffic through a switch "
       "or to a pool.",
       {fault_node_key(),
        key::choice("requests", {"finish", "migrate"}, "finish",
                    "Whether a replica's requests stay, or move to others with their KV caches."),
        key::quantity("out_for", Dimension::time, zero_or_more, no_default,
                      "Makes it roll: each replica in turn empties, stays out this long, and reloads its "
                      "weights."),
        key::quantity("at_a_time", Dimension::count, one_to(100'000), "1",
                      "With `out_for`, how many take their turn at once.")}},
      read_drain};
}

}  // namespace racksim
