// One lane's KV cache and the ways in and out of it: prefix hits, offload tiers, swapping, and
// the hand-off from a prefill replica. Whatever moves is real flows, and blocks stay held until their flow
// ends.
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "models/engine/cache/offload_tiers.hpp"
#include "models/engine/replica.hpp"
#include "models/engine/replica_spec.hpp"
#include "models/engine/request.hpp"

namespace racksim {

struct LaneSite {
  std::vector<NodeId> devices;  ///< Those that hold the lane's cache.
  Mover* mover = nullptr;
  const EventQueue* events = nullptr;
  std::vector<TierSite> tiers;
  /// Called before anything outside a step changes the lane, so that the replica plans again.
  std::function<void()> interrupt;
};

/// After a preemption, the answer so far is prefilled with the prompt.
inline std::int64_t prompt_tokens(const Request& request) {
  return request.shape.input_tokens + request.sequence.generated;
}

class LaneMemory {
 public:
  LaneMemory(const LlmSpec& spec, LaneSite site);

  [[nodiscard]] KvCache& cache() { return cache_; }
  [[nodiscard]] const KvCache& cache() const { return cache_; }
  /// Unshared blocks of requests that have left, which will be free once their flows end.
  [[nodiscard]] std::int64_t leaving_blocks() const { return leaving_blocks_; }

  [[nodiscard]] std::int64_t departures() const { return departures_; }

  /// What is cached here of the request's prompt.
  [[nodiscard]] SharedPart match(const Request& request) const;
  [[nodiscard]] bool fits(const Request& request, const SharedPart& part,
                          std::int64_t spare_blocks = 0) const;
  /// What a router that hears of cached blocks as of `by` knows to be here of the request's prompt.
  [[nodiscard]] CachedTokens known_cached(const Request& request, Instant by) const;
  /// Of its prompt, if it started now; offloaded prefixes are not looked for.
  [[nodiscard]] std::int64_t tokens_to_compute(const Request& request) const;

  /// Takes the blocks of the whole prompt. If part of it is elsewhere, the request is left with a source to
  /// `fetch`.
  void hold(Request& request, const SharedPart& part);
  void fetch(Request& request, std::function<void()> on_loaded);
  /// Lets others use the request's first `tokens`.
  void share(Request& request, std::int64_t tokens) {
    if (caches(request)) share_prefix(request, tokens);
  }
  void release(Request& request, std::int64_t tokens);
  /// For a request that is done here. An engine cannot know what will be asked for again, so it keeps all.
  void leave_cached(Request& request, std::int64_t tokens);
  /// Likewise, for one that will resume.
  void keep_for_later(Request& request, std::int64_t tokens);
  /// False if the store has no room; otherwise the request can resume once `on_out` is called.
  bool swap_out(Request& request, std::int64_t tokens, std::function<void()> on_out);
  /// Keeps the request's blocks, which are for `held` tokens, until another replica has fetched `computed`.
  void park(Request& request, std::int64_t computed, std::int64_t held);

  /// Stops the request's fetch or swap.
  void stop_moving(const Request& request) const { site_.mover->stop_all(&request); }
  /// Frees the blocks that the request was swapping out.
  void end_swap(const Request& request) { swaps_.extract(&request).mapped()(); }
  /// Loses every block, those kept for requests that have left included.
  void wipe();

 private:
  [[nodiscard]] bool caches(const Request& request) const {
    return request.shape.prefix && spec_->prefix_cache;
  }
  [[nodiscard]] Bytes bytes_of(std::int64_t blocks) const;
  [[nodiscard]] Bytes bytes_sent_ahead(const KvSource& source) const;
  [[nodiscard]] std::int64_t tokens_hit(const Request& request, std::size_t segments) const;
  std::function<void()> release_later(Request& request, std::int64_t tokens);
  void share_prefix(Request& request, std::int64_t tokens);
  /// Gives what follows its prefix a segment that no other request has.
  void share_own_blocks(Request& request, std::int64_t tokens);
  void find_offloaded(Request& request);
  void end_fetch(Request& request, const FabricTime& time);

  const LlmSpec* spec_;
  LaneSite site_;
  KvCache cache_;
  OffloadTiers tiers_;
  std::int64_t leaving_blocks_ = 0;
  std::int64_t departures_ = 0;                                      ///< The requests that those belong to.
  std::unordered_map<const Request*, std::function<void()>> swaps_;  ///< Each frees its blocks.
  std::int64_t wipes_ = 0;
};

}  // namespace racksim
