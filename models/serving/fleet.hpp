// The replicas of a deployment, or of one of its pools, with their router and their own admission policies.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "models/serving/admission/gate.hpp"
#include "models/serving/autoscaler.hpp"
#include "models/serving/kv/offload_store.hpp"
#include "models/serving/llm_step.hpp"
#include "models/serving/plant.hpp"
#include "models/serving/replica.hpp"
#include "models/serving/roster.hpp"
#include "models/serving/waiting_queue.hpp"

namespace racksim {

/// The way between a replica's first device and its host.
struct HostWay {
  NodeId device = 0;
  NodeId host = 0;
  HostCpu* cpu = nullptr;  ///< Null if no host reaches the device.
  PathId inbound{};
  PathId outbound{};
};

class FleetOwner {
 public:
  virtual ~FleetOwner() = default;
  /// The request has a replica; bring it there with `Fleet::enqueue`.
  virtual void on_assigned(Request& request) = 0;
  virtual std::optional<std::string_view> refusal_at_start(const Request& request) = 0;
  virtual void on_first_token(Request& request) = 0;
  virtual void on_left_fleet(Request& request, const Ending& ending) = 0;
  /// Takes the request off a host's cores or link, if it is there, with its time accounted no further than
  /// now.
  virtual void stop_crossing(Request& request) = 0;
  /// Of all the pools, the oldest first.
  virtual std::vector<Request*> requests_in_flight() = 0;
};

/// What an admission policy may know of a request. `left` adds what it turned out to generate.
RequestView view_of(const Request& request, Instant now, bool left = false);

class Fleet final : private ReplicaOwner {
 public:
  /// `spec` must outlive the fleet. Throws a LayoutError if a replica's devices cannot reach each other.
  Fleet(const DeploymentSpec& spec, const Plant& plant, FleetOwner& owner);

  void route(Request& request);
  void enqueue(Request& request);
  /// For a request that is marked as cancelled.
  void cancel(Request& request);

  /// Those that need the accelerator or host.
  std::vector<std::size_t> replicas_on(NodeId node);
  [[nodiscard]] bool offloads_to(NodeId node) const { return stores_.contains(node); }
  /// Before the run, if `lose` may be called or an outage may be for good.
  void expect_losses() { at_risk_ = true; }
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

  [[nodiscard]] const DeploymentSpec& spec() const { return *spec_; }
  [[nodiscard]] const HostWay& way_of(const Request& request) const { return stations_[request.replica].way; }
  /// Of one replica, or of them all. Without `in_detail`, only `waiting` and `running`.
  [[nodiscard]] QueueView load(bool in_detail, std::optional<std::size_t> replica = std::nullopt) const;
  /// As `load`, with those that the arriving request would overtake.
  [[nodiscard]] QueueView load_met_by(const Request& request, bool in_detail,
                                      std::optional<std::size_t> replica = std::nullopt) const;
  [[nodiscard]] double kv_share(std::size_t replica) const { return stations_[replica].replica->kv_share(); }
  [[nodiscard]] bool every_replica_has_host() const;
  [[nodiscard]] ReplicaUsage read_usage(std::size_t replica);
  void audit() const;

 private:
  struct Station {
    std::unique_ptr<Replica> replica;
    Gate gate;
    HostWay way;
    std::int64_t waiting_tokens = 0;
    std::int64_t prompt_tokens = 0;
    std::int64_t cached_tokens = 0;
    Duration service;  ///< Time in service up to `since`.
    Instant since;
    bool evacuating = false;
  };
  struct Watch {
    std::size_t replica = 0;
    Milestone milestone = Milestone::emptied;
    std::function<void()> action;
  };

  Station make_station(const std::vector<NodeId>& devices);
  std::unique_ptr<Replica> make_llm_replica(const Site& site);
  void place(Request& request);
  bool admit(Request& request);
  void assign(Request& request, std::size_t replica);
  /// A shared queue is every replica's queue, so one gate guards it for all of them.
  [[nodiscard]] std::optional<std::size_t> scope_of(const Request& request) const {
    return spec_->routing.kind->holds_requests ? std::nullopt : std::optional<std::size_t>{request.gate};
  }
  Gate& gate_of(const Request& request) { return stations_[request.gate].gate; }
  [[nodiscard]] RequestView own_view_of(const Request& request, bool left = false) const;
  void count_waiting(const Request& request, std::int64_t sign);
  void stop_waiting(Request& request);
  [[nodiscard]] Cause held_cause() const { return roster_.any_in_service() ? Cause::queue : Cause::fault; }

  void follow_availability();
  [[nodiscard]] bool can_ever_serve(const Request& request) const;
  [[nodiscard]] bool should_evacuate(std::size_t replica) const;
  void strand(Request& request);
  void fail(Request& request, const Ending& ending);
  [[nodiscard]] bool reached(const Watch& watch) const;
  void check_watches();
  void review_soon();
  void review();

  bool may_start(Request& request) override;
  void on_first_token(Request& request) override;
  void on_served(Request& request, const Ending& ending) override;
  void on_displaced(Request& request) override;
  void on_room() override;
  [[nodiscard]] Instant now() const { return plant_.events->now(); }

  const DeploymentSpec* spec_;
  Plant plant_;
  FleetOwner* owner_;
  std::unique_ptr<LlmStepModels> step_models_;
  Mover mover_;
  std::map<NodeId, OffloadStore> stores_;
  RandomStream acceptance_seeds_;
  Roster roster_;
  std::vector<Station> stations_;
  WaitingQueue held_;              ///< Admitted, but not yet given to a replica.
  std::deque<Request*> stranded_;  ///< No replica that is open to them is in service.
  std::int64_t held_tokens_ = 0;   ///< Of both.
  bool at_risk_ = false;
  std::vector<Watch> watches_;
  Timer review_{[this] { review(); }};
  Availability availability_;
  std::optional<Autoscaler> autoscaler_;
};

}  // namespace racksim
