// The replicas of a deployment, or of one of its pools, with their router and their own admission policies.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "models/device/llm_kernels.hpp"
#include "models/serving/admission/gate.hpp"
#include "models/serving/autoscaler.hpp"
#include "models/serving/kv/offload_store.hpp"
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

  [[nodiscard]] const DeploymentSpec& spec() const { return *spec_; }
  [[nodiscard]] const HostWay& way_of(const Request& request) const { return stations_[request.replica].way; }
  /// Of one replica, or of them all. Without `in_detail`, only `waiting` and `running`.
  [[nodiscard]] QueueView load(bool in_detail, std::optional<std::size_t> replica = std::nullopt) const;
  /// As `load`, with those that the arriving request would overtake.
  [[nodiscard]] QueueView load_met_by(const Request& request, bool in_detail,
                                      std::optional<std::size_t> replica = std::nullopt) const;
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
  };

  Station make_station(const std::vector<NodeId>& devices);
  std::unique_ptr<Replica> make_llm_replica(const Site& site);
  void set_in_service(std::size_t replica, bool in_service);
  void assign(Request& request, std::size_t replica);
  /// A shared queue is every replica's queue, so one gate guards it for all of them.
  [[nodiscard]] std::optional<std::size_t> scope_of(const Request& request) const {
    return spec_->routing.kind->holds_requests ? std::nullopt : std::optional<std::size_t>{request.replica};
  }
  Gate& gate_of(const Request& request) { return stations_[scope_of(request).value_or(0)].gate; }
  [[nodiscard]] RequestView own_view_of(const Request& request, bool left = false) const;
  void stop_waiting(Request& request);

  bool may_start(Request& request) override;
  void on_first_token(Request& request) override;
  void on_served(Request& request, const Ending& ending) override;
  void on_room() override;
  [[nodiscard]] Instant now() const { return plant_.events->now(); }

  const DeploymentSpec* spec_;
  Plant plant_;
  FleetOwner* owner_;
  std::unique_ptr<LlmKernels> kernels_;
  Mover mover_;
  std::map<NodeId, OffloadStore> stores_;
  RandomStream acceptance_seeds_;
  Roster roster_;
  std::vector<Station> stations_;
  WaitingQueue held_;  ///< Admitted, but not yet given to a replica.
  std::int64_t held_tokens_ = 0;
  std::optional<Autoscaler> autoscaler_;
};

}  // namespace racksim
