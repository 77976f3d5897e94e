// Errors in an accelerator's memory, each kind a Poisson process. A corrected one stalls the device, and
// enough of them have its replica drained; an uncorrected one ends the replica's requests and resets it.
#include <utility>

#include <fmt/core.h>

#include "models/faults/effects.hpp"
#include "models/faults/replica_loss.hpp"
#include "models/serving/fleet_outages.hpp"

namespace racksim {
namespace {

class FailingMemory {
 public:
  FailingMemory(EccSpec spec, const FaultSpec& fault, NodeId node, const FaultParts& parts)
      : spec_{std::move(spec)},
        drain_{lasts_for_good(fault), spec_.migrates},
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
    for (const auto& [fleet, replica] : replicas_) fleet->end_outage(replica, drain_);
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
    for (const auto& [fleet, replica] : replicas_) fleet->begin_outage(replica, drain_);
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
  Outage drain_;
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

}  // namespace

MakeFaultEffect ecc_errors_effect(const EccSpec& ecc) {
  return [ecc](const FaultSpec& fault, const FaultParts& parts) {
    if (ecc.drain_after > 0 || ecc.uncorrected_rate > 0) expect_losses(fault, parts);
    if (ecc.migrates) expect_migrations(fault, parts);
    return std::make_unique<PerNode<FailingMemory>>(ecc, fault, parts);
  };
}

}  // namespace racksim
