// A data rank's sequences, from waiting to decoding, and the KV blocks that they hold. It
// carries out a scheduler's choices. A preempted sequence is swapped out, or else computed again.
#pragma once

#include <memory>
#include <vector>

#include "models/engine/batching/decode_batch.hpp"
#include "models/engine/batching/wait_account.hpp"
#include "models/engine/batching/waiting_queue.hpp"
#include "models/engine/cache/lane_memory.hpp"
#include "models/engine/replica.hpp"
#include "models/engine/scheduler/scheduler.hpp"

namespace racksim {

struct Lane final : LaneView {
  Lane(const ReplicaSpec& spec, LaneSite site, std::unique_ptr<DecodeBatch> batch, ReplicaOwner& its_owner);

  [[nodiscard]] LaneCounts counts() const override {
    return {std::ssize(waiting), std::ssize(loading), std::ssize(prefilling), decoding->size()};
  }
  [[nodiscard]] CacheCounts blocks() const override {
    return {memory.cache().free(), memory.leaving_blocks(), decoding->next_blocks()};
  }
  [[nodiscard]] std::int64_t prompt_left(std::size_t sequence) const override {
    return prompt_tokens(*prefilling[sequence]) - prefilling[sequence]->sequence.prefilled;
  }
  [[nodiscard]] std::int64_t next_prompt() const override {
    return memory.tokens_to_compute(waiting.next(now));
  }
  [[nodiscard]] std::int64_t calm_steps() const override { return steps_unpreempted; }
  void reserve_for_decoding(std::int64_t count) override { memory.cache().take(step_blocks = count); }
  bool admit_next(const Headroom& headroom) override;
  void preempt(Victim victim) override;
  bool displace(const BatchLimits& limits, const Headroom& headroom) override;

  /// The sequence that would be preempted next; null if none runs. Where priority preempts, the lowest goes
  /// first.
  [[nodiscard]] Request* victim_of(Victim victim) const;
  [[nodiscard]] bool outranked_by(const Request& request) const;
  void take_out(Request& request, Cause cause);

  /// Ends the running requests that have been cancelled.
  void drop_cancelled();
  /// Whether every held block belongs to a request.
  [[nodiscard]] bool accounts_for_its_blocks() const;
  /// Whether the request fits with that headroom, which its prompt alone does, once so many blocks have left.
  [[nodiscard]] bool leaves_headroom(const Request& request, const SharedPart& part, const Headroom& headroom,
                                     std::int64_t leaving_blocks = 0) const;

  // What every step reads comes first, and so shares a few cache lines.
  std::unique_ptr<DecodeBatch> decoding;
  std::vector<Request*> loading;
  std::vector<Request*> prefilling;
  WaitAccount waits;
  Instant now;                   ///< Of the step that is being scheduled.
  std::int64_t step_blocks = 0;  ///< Taken for the tokens that the current step decodes.
  std::int64_t steps_unpreempted = 0;
  bool has_cancelled = false;
  WaitingQueue waiting;
  LaneMemory memory;
  const KvLayout* layout;
  ReplicaOwner* owner;
  std::vector<Request*> swapping_out;
  std::int64_t started = 0;
  std::int64_t preemptions = 0;
  std::int64_t longest_answer = 0;  ///< Of any request that it has had.
};

/// These two are as `Replica`'s.
void wipe(Lane& lane, Instant now);
void evict(Lane& lane, Request& request, Instant now);
/// Between steps: gives up every request whose cache is not on the move. Their blocks stay until fetched.
void evacuate(Lane& lane, Instant now);

}  // namespace racksim
