// Nodes that are lost, run slowly, or pause now and then.
#include <fmt/core.h>

#include "models/faults/effects.hpp"
#include "models/faults/replica_loss.hpp"
#include "models/serving/fleet_outages.hpp"
#include "sim/core/event_queue.hpp"

namespace racksim {
namespace {

class JitteryHost {
 public:
  JitteryHost(JitterSpec spec, const FaultSpec& fault, NodeId node, const FaultParts& parts)
      : spec_{std::move(spec)},
        parts_{&parts},
        node_{node},
        part_{parts.damage->new_part()},
        stream_{parts.seed,
                fmt::format("faults.{}.{}.spells", fault.name, parts.topology->nodes[node].name)} {}

  void begin() { schedule(spell_begins_, stream_.exponential() / spec_.rate); }

  void end() {
    parts_->events->cancel(spell_begins_);
    parts_->events->cancel(spell_ends_);
    parts_->damage->undo(part_);
  }

 private:
  void schedule(Timer& timer, double after_s) const {
    parts_->events->schedule(timer, parts_->events->now().after_seconds(after_s), Phase::fault);
  }

  JitterSpec spec_;
  const FaultParts* parts_;
  NodeId node_;
  Occurrence part_;
  RandomStream stream_;
  Timer spell_begins_{[this] {
    parts_->damage->slow_node(part_, node_, spec_.factor);
    schedule(spell_ends_, spec_.length_s.draw(stream_));
  }};
  Timer spell_ends_{[this] {
    parts_->damage->undo(part_);
    begin();
  }};
};

}  // namespace

MakeFaultEffect node_down_effect() {
  return [](const FaultSpec& fault, const FaultParts& parts) {
    expect_losses(fault, parts);
    const Outage outage{lasts_for_good(fault)};
    // Replicas go before their links do, and return after them. Occurrences may overlap on one node.
    const auto lose = [outage, &parts](const Occurrence& by) {
      constexpr Ending ending{Outcome::failed, "node_down"};
      for (const NodeId node : by.nodes) {
        const std::vector<ReplicaRef> lost = replicas_on({&node, 1}, parts);
        for (const auto& [fleet, replica] : lost) fleet->begin_outage(replica, outage);
        for (const auto& [fleet, replica] : lost) fleet->lose(replica, ending);
        for (FleetOutages* fleet : *parts.fleets) fleet->lose_store(node, ending);
      }
      parts.damage->take_down_links(by);
    };
    return effect_of(lose, [outage, &parts](const Occurrence& by) {
      parts.damage->undo(by);
      for (const NodeId node : by.nodes) {
        for (const auto& [fleet, replica] : replicas_on({&node, 1}, parts))
          fleet->end_outage(replica, outage);
      }
    });
  };
}

// All that a switch or a pool does is serve its links, so it is slowed through them.
MakeFaultEffect straggler_effect(double factor) {
  return [factor](const FaultSpec&, const FaultParts& parts) {
    const auto slow = [factor, &parts](const Occurrence& by) {
      std::vector<NodeId> passive;
      for (const NodeId node : by.nodes) {
        const NodeKind kind = parts.topology->nodes[node].kind;
        if (kind == NodeKind::accelerator || kind == NodeKind::host) {
          parts.damage->slow_node(by, node, factor);
        } else {
          passive.push_back(node);
        }
      }
      parts.damage->change_links(by, changes_around(*parts.topology, passive, factor));
    };
    return effect_of(slow, [&parts](const Occurrence& by) { parts.damage->undo(by); });
  };
}

MakeFaultEffect host_jitter_effect(const JitterSpec& jitter) {
  return [jitter](const FaultSpec& fault, const FaultParts& parts) {
    return std::make_unique<PerNode<JitteryHost>>(jitter, fault, parts);
  };
}

}  // namespace racksim
