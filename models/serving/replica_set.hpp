// A fleet's replicas, each with its admission policies and its way to a host, and their running totals.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "models/engine/cache/mover.hpp"
#include "models/engine/cache/offload_store.hpp"
#include "models/engine/execution/llm_step.hpp"
#include "models/engine/replica.hpp"
#include "models/serving/admission/gate.hpp"
#include "models/serving/admission/load_history.hpp"
#include "models/serving/front_end.hpp"
#include "models/serving/rack_context.hpp"
#include "models/serving/roster.hpp"

namespace racksim {

/// The way between a replica's first device and its host.
struct HostWay {
  NodeId device = 0;
  NodeId host = 0;
  std::unique_ptr<FrontEnd> front_end;  ///< Null if no host reaches the device.
  PathId inbound{};
  PathId outbound{};
};

struct Station {
  std::unique_ptr<Replica> replica;
  Gate gate;
  HostWay way;
  std::int64_t waiting_tokens = 0;
  std::int64_t prompt_tokens = 0;
  std::int64_t cached_tokens = 0;
  std::array<std::int64_t, most_offload_tiers> offloaded_tokens{};
  Duration service;  ///< Time in service up to `since`.
  Instant since;
  bool evacuating = false;
};

class ReplicaSet final : private ReplicaProbe {
 public:
  /// `spec` must outlive the set. Throws a LayoutError if a replica's devices cannot reach each other.
  ReplicaSet(const DeploymentSpec& spec, const RackContext& context, ReplicaOwner& owner);

  [[nodiscard]] std::size_t size() const { return stations_.size(); }
  Station& operator[](std::size_t replica) { return stations_[replica]; }
  const Station& operator[](std::size_t replica) const { return stations_[replica]; }
  [[nodiscard]] Roster& roster() { return roster_; }
  [[nodiscard]] const Roster& roster() const { return roster_; }
  [[nodiscard]] Mover& mover() { return mover_; }
  /// Null if they offload nothing to the node.
  [[nodiscard]] OffloadStore* store_at(NodeId node);

  void set_in_service(std::size_t replica, bool in_service);

  /// Of one replica, or of them all. Without `in_detail`, only `waiting` and `running`.
  [[nodiscard]] QueueView load(bool in_detail, std::optional<std::size_t> replica) const;
  /// Keeps the replica's load as it is now, if the router will see it late.
  void note_load(std::size_t replica) {
    if (!reported_loads_.empty()) reported_loads_[replica].record(now(), load(true, replica));
  }
  /// A request has been sent to the replica. If they are taken in turn, this prefetches the next ones.
  void expect_arrivals_after(std::size_t replica) {
    if (size() > replicas_in_a_cache && std::exchange(latest_pick_, replica) + 1 == replica)
      prefetch_after(replica);
  }
  /// What a token reads on its way out.
  void prefetch(std::size_t replica, int stage) const;
  [[nodiscard]] bool every_replica_has_host() const;
  [[nodiscard]] ReplicaUsage read_usage(std::size_t replica);
  void audit() const;

 private:
  Station make_station(const DeploymentSpec& spec, const std::vector<NodeId>& devices, ReplicaOwner& owner);
  void prefetch_after(std::size_t replica) const;
  [[nodiscard]] std::int64_t vacancy(std::size_t replica) const override;
  ReplicaSignals signals(std::size_t replica, const Request& request) override;
  [[nodiscard]] Instant now() const { return context_.events->now(); }

  const DeploymentSpec* spec_;
  RackContext context_;
  std::unique_ptr<LlmStepModels> step_models_;
  Mover mover_;
  std::map<NodeId, OffloadStore> stores_;
  RandomStream acceptance_seeds_;
  Roster roster_;
  std::vector<Station> stations_;
  std::vector<LoadHistory> reported_loads_;
  std::size_t latest_pick_ = 0;
};

}  // namespace racksim
