// One copy of a model on its devices, with its queue.
#pragma once

#include <array>
#include <cstdint>

#include "models/engine/execution/step_clock.hpp"
#include "models/engine/request.hpp"

namespace racksim {

class ReplicaOwner {
 public:
  virtual ~ReplicaOwner() = default;
  /// Asked once, as the request leaves the queue. If the answer is no, it has been ended.
  virtual bool may_start(Request& request) = 0;
  virtual void on_first_token(Request& request) = 0;
  /// The request has left the replica.
  virtual void on_served(Request& request, const Ending& ending) = 0;
  /// The request has left a replica that is being evacuated, and needs another.
  virtual void on_displaced(Request& request) = 0;
  /// What `on_first_token` and `on_served` read of the replica's place in its fleet.
  virtual void prefetch(std::size_t /*replica*/, int /*stage*/) const {}
  /// A replica's `vacancy` may have risen. Replicas say so through `offer_room`.
  virtual void on_room() = 0;
  void offer_room() {
    if (minds_room_) on_room();
  }

 protected:
  /// Until this is called, nothing waits for `on_room`.
  void mind_room() { minds_room_ = true; }

 private:
  bool minds_room_ = false;
};

/// Totals since the start of the run.
struct ReplicaUsage {
  Duration busy;
  std::int64_t steps = 0;
  std::int64_t batched = 0;  ///< The sum of the steps' batch sizes.
  std::int64_t preemptions = 0;
  double peak_kv_share = 0;  ///< Since the last reading.
  Duration in_service;
  std::int64_t prompt_tokens = 0;
  std::int64_t cached_tokens = 0;
  std::array<std::int64_t, most_offload_tiers> offloaded_tokens{};
};

/// Of a prompt.
struct CachedTokens {
  std::int64_t in_hbm = 0;
  std::int64_t offloaded = 0;
};

class Replica {
 public:
  virtual ~Replica() = default;

  virtual void enqueue(Request& request) = 0;
  /// What `enqueue` reads.
  virtual void prefetch(int /*stage*/) const {}
  /// For a request that was enqueued and is marked as cancelled. A pass that has begun is not stopped.
  virtual void cancel(Request& request) = 0;
  /// Drops the step under way, its caches and all its requests, without reporting them.
  virtual void wipe() = 0;
  /// Likewise drops one request, which waits or whose cache is on the move.
  virtual void evict(Request& request) = 0;
  /// While this is set it gives up its requests as soon as it can. A pass that has begun is not stopped.
  virtual void set_evacuating(bool evacuating) = 0;
  /// Whether it keeps the cache of a request that has left.
  [[nodiscard]] virtual bool lends_cache() const { return false; }
  [[nodiscard]] virtual std::int64_t running() const = 0;
  /// See `FleetView::vacancy`. `outstanding` includes the requests still on their way here.
  [[nodiscard]] virtual std::int64_t vacancy(std::int64_t outstanding) const = 0;
  [[nodiscard]] virtual std::int64_t overtaken_by(const Request& request) const = 0;
  [[nodiscard]] virtual Duration busy_time() const = 0;
  [[nodiscard]] virtual double kv_share() const { return 0; }
  /// Of the data rank that has most of the prompt, counting what was cached by that time and still is.
  virtual CachedTokens known_cached(const Request& /*request*/, Instant /*by*/) { return {}; }
  virtual ReplicaUsage read_usage() = 0;
  /// Checks the replica's invariants, between events.
  virtual void audit() const = 0;
};

}  // namespace racksim
