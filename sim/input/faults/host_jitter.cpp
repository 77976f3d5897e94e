// A host that pauses or slows for short spells, as under garbage collection or a noisy neighbour.
#include <map>

#include <fmt/core.h>

#include "models/faults/damage.hpp"
#include "sim/core/event_queue.hpp"
#include "sim/input/faults/kinds.hpp"

namespace racksim {
namespace {

struct JitterSpec {
  double rate = 1;
  Distribution length_s;
  double factor = 0;
};

class JitteryHost {
 public:
  JitteryHost(JitterSpec spec, const FaultSpec& fault, NodeId node, const FaultParts& parts)
      : spec_{std::move(spec)},
        parts_{&parts},
        node_{node},
        part_{parts.damage->new_part()},
        stream_{parts.seed,
                fmt::format("faults.{}.{}.spells", fault.name, parts.topology->nodes[node].name)} {}

  void await_spell() { schedule(spell_begins_, stream_.exponential() / spec_.rate); }

  void stop() {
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
    await_spell();
  }};
};

class HostJitter final : public FaultEffect {
 public:
  HostJitter(const JitterSpec& spec, const FaultSpec& fault, const FaultParts& parts) {
    for (const NodeId node : fault.nodes) hosts_.try_emplace(node, spec, fault, node, parts);
  }

  void begin(const Occurrence& occurrence) override {
    for (const NodeId node : occurrence.nodes) hosts_.at(node).await_spell();
  }

  void end(const Occurrence& occurrence) override {
    for (const NodeId node : occurrence.nodes) hosts_.at(node).stop();
  }

 private:
  std::map<NodeId, JitteryHost> hosts_;
};

void read_host_jitter(FaultReader& reader, FaultSpec& fault) {
  MapReader& map = reader.map;
  fault.nodes = reader.nodes({NodeKind::host});
  const JitterSpec jitter{map.number("rate"), map.distribution("length"), map.number("factor")};
  if (jitter.factor > 0 && jitter.factor < 1e-6) map.field("factor").fail("is too small; 0 is a pause");
  fault.own_wait = longest_likely(map.distribution("length"));
  fault.make_effect = [jitter](const FaultSpec& spec, const FaultParts& parts) {
    return std::make_unique<HostJitter>(jitter, spec, parts);
  };
}

}  // namespace

FaultKind host_jitter_fault() {
  using enum Dimension;
  return {{"host_jitter",
           "Pauses or slows a host for short spells at random times: its cores, and its replicas' host time.",
           {fault_node_key(),
            key::quantity("rate", rate, {0, false, 1e6}, required, "Of spells on each host, between spells."),
            key::drawn("length", time, {0, false, horizon_seconds}, required, "Of each spell."),
            key::quantity("factor", share, zero_to_one, "0",
                          "The share of the speed that is left in a spell; 0 is a pause.")}},
          read_host_jitter,
          FaultNature::condition};
}

}  // namespace racksim
