// Continuous batching with chunked prefill, for one lane: a data rank's micro-batch. Each step gives every
// decoding sequence its token, then spends what is left of `max_tokens` on prompts in the queue's order;
// with `prompts_first`, a step that has a prompt to work on does nothing else. A
// request starts only when its whole prompt fits the free blocks. When decoding runs out of blocks the
// youngest sequence is preempted, to be swapped or computed again. The step that ends a prompt emits the
// first token.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "models/serving/batching/decode_batch.hpp"
#include "models/serving/kv/lane_memory.hpp"
#include "models/serving/replica.hpp"
#include "models/serving/waiting_queue.hpp"

namespace racksim {

/// Part of a prompt in one step.
struct Chunk {
  Request* request = nullptr;
  std::int64_t cached = 0;  ///< The prompt's tokens before this chunk.
  std::int64_t tokens = 0;
  bool ends_prompt = false;
};

/// The most tokens of an answer that the model's context and the cache can hold after this prompt.
std::int64_t longest_answer(const LlmSpec& spec, std::int64_t input_tokens);
/// How a request ends whose answer is longer than that.
Ending outgrown(const LlmSpec& spec);

class ContinuousBatcher {
 public:
  ContinuousBatcher(const DeploymentSpec& spec, LaneSite site, std::unique_ptr<DecodeBatch> decoding,
                    ReplicaOwner& owner, RequestObserver& observer);

  /// Returns whether the next step may now differ from what was planned.
  bool add(Request& request, Instant now);
  /// A waiting request ends now, and a running one before the next step.
  void cancel(Request& request, Instant now);
  /// These two are as `Replica`'s.
  void wipe(Instant now);
  void evict(Request& request, Instant now);
  /// Between steps: gives up every request whose cache is not on the move. Their blocks stay until fetched.
  void evacuate(Instant now);

  /// Chooses the next step, and returns how many like it may run back to back; 0 if it has none to run.
  std::int64_t plan(Instant now);
  [[nodiscard]] std::span<const Chunk> chunks() const { return chunks_; }
  /// The sequences that get a token from that step, their context, and what each step of a run adds to it.
  [[nodiscard]] std::int64_t decodes() const { return decoding_waits() ? 0 : decoding_->size(); }
  [[nodiscard]] ContextSize context() const {
    return decoding_waits() ? ContextSize{} : decoding_->context();
  }
  [[nodiscard]] ContextSize growth() const { return decoding_->growth(); }

  /// What the end of a run of so many such steps will touch.
  void add_memory(std::int64_t steps, Footprint& footprint) const;

  /// Moves the decoding sequences on. The requests of the chunks must have been charged for the step.
  void advance(const Stride& stride, const Causes& felt_in_decoding);

  [[nodiscard]] std::int64_t running() const {
    return decoding_->size() + std::ssize(prefilling_) + std::ssize(loading_);
  }
  [[nodiscard]] const WaitingQueue& queue() const { return waiting_; }
  [[nodiscard]] std::int64_t waiting() const { return static_cast<std::int64_t>(waiting_.size()); }
  /// Whether it has work that waits for no flow.
  [[nodiscard]] bool has_work() const {
    return (running() > 0 || !waiting_.empty()) && loading_.empty() && memory_.departures() == 0;
  }
  [[nodiscard]] bool lends_cache() const { return memory_.departures() > 0; }
  [[nodiscard]] std::int64_t max_running() const { return max_running_; }
  [[nodiscard]] std::int64_t preemptions() const { return preemptions_; }
  /// Of the cache, once so many steps of the planned run have ended and the next has begun.
  [[nodiscard]] double kv_share_after(std::int64_t steps) const {
    return memory_.cache().share_held(steps == 0 ? 0 : decoding_->blocks_for(steps + 1) - step_blocks_);
  }
  [[nodiscard]] LaneMemory& memory() { return memory_; }
  void audit() const;

 private:
  [[nodiscard]] bool decoding_waits() const { return prompts_first_ && !chunks_.empty(); }
  [[nodiscard]] std::int64_t own_blocks() const;
  [[nodiscard]] Duration cache_stall(Instant now) const;
  [[nodiscard]] std::int64_t steps_that_fit() const;
  void drop_cancelled(Instant now);
  bool make_room_to_decode(Instant now);
  void preempt_youngest();
  bool start_next(Instant now);
  void charge_wait(Request& request, Instant now) const;
  void end_prompt(Request& request, Instant now);
  void retire(Request& request);

  const LlmSpec* spec_;
  bool hands_off_;
  bool prompts_first_;
  std::int64_t max_running_;
  ReplicaOwner* owner_;
  RequestObserver* observer_;
  LaneMemory memory_;
  WaitingQueue waiting_;
  std::vector<Request*> loading_;
  std::vector<Request*> prefilling_;
  std::unique_ptr<DecodeBatch> decoding_;
  std::vector<Chunk> chunks_;
  std::int64_t step_blocks_ = 0;  ///< Taken for the tokens that the current step decodes.
  std::vector<Request*> swapping_out_;
  std::int64_t started_ = 0;
  std::int64_t preemptions_ = 0;
  bool has_cancelled_ = false;
  Duration past_stalls_;  ///< Time for which the queue's head waited only for blocks.
  Instant stalled_since_ = Instant::never();
};

}  // namespace racksim
