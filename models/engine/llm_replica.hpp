// An LLM replica: a lane for each data rank, with its own queue, batch and KV cache, in groups that step
// together. It gives each request a lane.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "models/engine/execution/lockstep.hpp"

namespace racksim {

/// What the replicas of one deployment share.
struct LlmSupplies {
  LlmStepModels* models = nullptr;
  Mover* mover = nullptr;
  RequestObserver* observer = nullptr;
  RandomStream* acceptance_seeds = nullptr;
  std::map<NodeId, OffloadStore>* stores = nullptr;
  bool shortcuts = true;
};

class LlmReplica final : public Replica {
 public:
  LlmReplica(const ReplicaSpec& spec, const Site& site, const LlmSupplies& supplies, ReplicaOwner& owner);

  void enqueue(Request& request) override;
  void prefetch(int stage) const override;
  void cancel(Request& request) override;
  void wipe() override;
  void evict(Request& request) override;
  void set_evacuating(bool evacuating) override;
  [[nodiscard]] bool lends_cache() const override;
  [[nodiscard]] std::int64_t overtaken_by(const Request& request) const override;
  [[nodiscard]] std::int64_t running() const override;
  [[nodiscard]] std::int64_t vacancy(std::int64_t outstanding) const override;
  /// The mean of its groups'.
  [[nodiscard]] Duration busy_time() const override;
  [[nodiscard]] double kv_share() const override;
  CachedTokens known_cached(const Request& request, Instant by) override;
  ReplicaUsage read_usage() override;
  void audit() const override;

 private:
  Lockstep& group_of(std::size_t lane);
  std::size_t choose_lane(const Request& request);

  EventQueue* events_;
  std::vector<ContinuousBatcher> lanes_;
  std::vector<std::unique_ptr<Lockstep>> groups_;
  bool round_robin_;
  std::size_t turn_ = 0;
};

}  // namespace racksim
