// Errors in an accelerator's memory, each kind a Poisson process. A corrected one stalls the device, and
#include <utility>
// enough of them have its replica drained; an uncorrected one ends the replica's requests and resets it.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "models/faults/damage.hpp"
#include "models/faults/replica_loss.hpp"
#include "models/serving/fleet_outages.hpp"
#include "sim/input/faults/kinds.hpp"

namespace racksim {
namespace {

struct EccSpec {
  double rate = 0;
  Distribution stall_s;
  std::int64_t drain_after = 0;  ///< 0 for never.
  Outage drain;
  double uncorrected_rate = 0;
  Duration reset;
};

class FailingMemory {
 public:
  FailingMemory(EccSpec spec, const FaultSpec& fault, NodeId node, const FaultParts& parts)
      : spec_{std::move(spec)},
        parts_{&parts},
        node_{node},
        part_{parts.damage->new_part()},
        replicas_{replicas_on({&node, 1}, parts)},
        corrected_{parts.seed,
                   fmt::format("faults.{}.{}.corrected", fault.name, parts.topology->nodes[node].name)},
        uncorrected_{parts.seed,
                     fmt::format("faults.{}.{}.uncorrected", fault.name, parts.topology->nodes[node].name)} {}

  void begin() {
    errors_ = 0;
    await(corrected_timer_, corrected_, spec_.rate);
    await(uncorrected_timer_, uncorrected_, spec_.uncorrected_rate);
  }

  /// A reset that is under way runs its course.
  void end() {
    for (Timer* timer : {&corrected_timer_, &stall_timer_, &uncorrected_timer_})
      parts_->events->cancel(*timer);
    parts_->damage->undo(part_);
    if (spec_.drain_after == 0 || errors_ < spec_.drain_after) return;
    for (const auto& [fleet, replica] : replicas_) fleet->end_outage(replica, spec_.drain);
  }

 private:
  void await(Timer& timer, RandomStream& stream, double rate) const {
    if (rate > 0) schedule(timer, stream.exponential() / rate);
  }

  void schedule(Timer& timer, double after_s) const {
    parts_->events->schedule(timer, parts_->events->now().after_seconds(after_s), Phase::fault);
  }

  void on_corrected() {
    parts_->speeds->add_ecc_event(node_);
    parts_->damage->slow_node(part_, node_, 0);
    schedule(stall_timer_, spec_.stall_s.draw(corrected_));
    if (++errors_ != spec_.drain_after) return;
    for (const auto& [fleet, replica] : replicas_) fleet->begin_outage(replica, spec_.drain);
  }

  void on_stall_over() {
    parts_->damage->undo(part_);
    await(corrected_timer_, corrected_, spec_.rate);
  }

  // A device that is being reset reads no memory.
  void on_uncorrected() {
    await(uncorrected_timer_, uncorrected_, spec_.uncorrected_rate);
    if (reset_timer_.pending()) return;
    parts_->speeds->add_ecc_event(node_);
    for (const auto& [fleet, replica] : replicas_) {
      fleet->begin_outage(replica, {});
      fleet->lose(replica, {Outcome::failed, "ecc_uncorrected"});
    }
    parts_->damage->slow_node(reset_part_, node_, 0);
    parts_->events->schedule(reset_timer_, parts_->events->now() + spec_.reset, Phase::fault);
  }

  void on_reset_over() {
    parts_->damage->undo(reset_part_);
    for (const auto& [fleet, replica] : replicas_) fleet->end_outage(replica, {});
  }

  EccSpec spec_;
  const FaultParts* parts_;
  NodeId node_;
  Occurrence part_;
  Occurrence reset_part_{parts_->damage->new_part()};
  std::vector<ReplicaRef> replicas_;
  RandomStream corrected_;
  RandomStream uncorrected_;
  std::int64_t errors_ = 0;  ///< Corrected, in this occurrence.
  Timer corrected_timer_{[this] { on_corrected(); }};
  Timer stall_timer_{[this] { on_stall_over(); }};
  Timer uncorrected_timer_{[this] { on_uncorrected(); }};
  Timer reset_timer_{[this] { on_reset_over(); }};
};

class EccErrors final : public FaultEffect {
 public:
  EccErrors(const EccSpec& spec, const FaultSpec& fault, const FaultParts& parts) {
    if (spec.drain_after > 0 || spec.uncorrected_rate > 0) expect_losses(fault, parts);
    if (spec.drain.migrates) expect_migrations(fault, parts);
    for (const NodeId node : fault.nodes) memories_.try_emplace(node, spec, fault, node, parts);
  }

  void begin(const Occurrence& occurrence) override {
    for (const NodeId node : occurrence.nodes) memories_.at(node).begin();
  }

  void end(const Occurrence& occurrence) override {
    for (const NodeId node : occurrence.nodes) memories_.at(node).end();
  }

 private:
  std::map<NodeId, FailingMemory> memories_;
};

void read_ecc_errors(FaultReader& reader, FaultSpec& fault) {
  MapReader& map = reader.map;
  fault.nodes = reader.nodes({NodeKind::accelerator});
  if (!map.has("rate") && !map.has("uncorrected_rate"))
    map.self().fail("needs 'rate' for corrected errors, 'uncorrected_rate', or both");
  EccSpec ecc;
  if (map.has("rate")) {
    ecc.rate = map.number("rate");
    ecc.stall_s = map.distribution("stall");
    fault.own_wait = longest_likely(ecc.stall_s);
  } else {
    for (const char* name : {"stall", "drain_after"}) map.refuse(name, "needs 'rate'");
  }
  if (map.has("drain_after")) {
    ecc.drain_after = map.count("drain_after");
    ecc.drain = {lasts_for_good(fault), map.choice("requests") == 1};
  } else {
    map.refuse("requests", "needs 'drain_after'");
  }
  if (map.has("uncorrected_rate")) {
    ecc.uncorrected_rate = map.number("uncorrected_rate");
    ecc.reset = map.duration("reset");
    fault.own_wait = std::max(fault.own_wait, ecc.reset);
  } else {
    map.refuse("reset", "needs 'uncorrected_rate'");
  }
  fault.make_effect = [ecc](const FaultSpec& spec, const FaultParts& parts) {
    return std::make_unique<EccErrors>(ecc, spec, parts);
  };
}

}  // namespace

FaultKind ecc_errors_fault() {
  using enum Dimension;
  constexpr Bounds rates{0, false, 1e6};
  return {
      {"ecc_errors",
       "Memory errors on accelerators, at random times.",
       {fault_node_key(),
        key::quantity("rate", rate, rates, no_default,
                      "Of corrected errors on each device, while it is not stalled."),
        key::drawn("stall", time, {0, false, horizon_seconds}, "1 ms",
                   "How long each stops the device; the default is a guess, not a measurement."),
        key::quantity("drain_after", count, one_to(1e12), no_default,
                      "The corrected errors on one device after which its replica is drained until the "
                      "fault ends."),
        key::choice("requests", {"finish", "migrate"}, "finish", "What that drain does with its requests."),
        key::quantity("uncorrected_rate", rate, rates, no_default,
                      "Of errors that end the requests of the device's replica."),
        key::quantity("reset", time, zero_or_more, "30 s",
                      "From one of those until the replica may reload its weights; the default is a "
                      "guess.")}},
      read_ecc_errors};
}

}  // namespace racksim
