// What a fleet does when replicas leave service and return, for a fault or for its autoscaler.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "models/serving/autoscaler.hpp"
#include "models/serving/fleet.hpp"

namespace racksim {

inline constexpr Ending no_replica_ending{Outcome::failed, "no_replica"};

class FleetOutages {
 public:
  FleetOutages(Fleet& fleet, const RackContext& context, FleetOwner& owner);

  [[nodiscard]] const DeploymentSpec& spec() const { return fleet_->spec(); }
  /// Those that need the accelerator or host.
  std::vector<std::size_t> replicas_on(NodeId node);
  [[nodiscard]] bool offloads_to(NodeId node) const { return replicas_->store_at(node) != nullptr; }
  /// Before the run, if `lose` may be called or an outage may be for good.
  void expect_losses() { at_risk_ = true; }
  [[nodiscard]] bool expects_losses() const { return at_risk_; }
  /// Throws a LayoutError if the KV caches of the replica could not reach the others.
  void require_migration(std::size_t replica, const Origin& origin) const;
  /// The replica takes no new requests until all its outages have ended.
  void begin_outage(std::size_t replica, const Outage& outage);
  void end_outage(std::size_t replica, const Outage& outage);
  /// For an empty replica in an outage: it loses its weights and caches.
  void restart(std::size_t replica);
  /// As `restart`, but it need not be empty: every request that is on it or has its cache there ends.
  void lose(std::size_t replica, const Ending& ending);
  /// Loses what is offloaded to the node. The replicas on it must have been lost.
  void lose_store(NodeId node, const Ending& ending);

  enum class Milestone : std::uint8_t {
    emptied,  ///< It has no requests, and keeps no cache for any.
    started,  ///< It is not loading its weights, or waiting to.
  };
  /// Calls `action` once, from an event of the fleet's own.
  void when(std::size_t replica, Milestone milestone, std::function<void()> action);

  /// After anything that may have emptied a replica.
  void check_watches() {
    if (!watches_.empty() && any_reached()) [[unlikely]]
      review_soon();
  }

  [[nodiscard]] bool can_ever_serve(const Request& request) const;

 private:
  struct Watch {
    std::size_t replica = 0;
    Milestone milestone = Milestone::emptied;
    std::function<void()> action;
  };

  void follow_availability();
  [[nodiscard]] bool should_evacuate(std::size_t replica) const;
  [[nodiscard]] bool reached(const Watch& watch) const;
  [[nodiscard]] bool any_reached() const;
  void review_soon();
  void review();

  Fleet* fleet_;
  ReplicaSet* replicas_;
  RackContext context_;
  FleetOwner* owner_;
  bool at_risk_ = false;
  std::vector<Watch> watches_;
  Timer review_{[this] { review(); }};
  Availability availability_;
  std::optional<Autoscaler> autoscaler_;
};

}  // namespace racksim
