// Continuous batching for one lane: has its scheduler choose each step, and moves the sequences on when the
// step ends. The step that ends a prompt emits the first token, except in a prefill pool: there the decode
// pool computes the prompt's last token again, and the client hears from it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "models/engine/batching/lane.hpp"
#include "models/engine/execution/prompt_sums.hpp"
#include "models/engine/scheduler/prefill_hold.hpp"

namespace racksim {

/// How a request ends whose answer is longer than `longest_answer`.
Ending outgrown(const LlmSpec& spec);

class ContinuousBatcher {
 public:
  ContinuousBatcher(const ReplicaSpec& spec, LaneSite site, std::unique_ptr<DecodeBatch> decoding,
                    ReplicaOwner& owner, RequestObserver& observer, bool shortcuts);

  /// Returns whether the next step may now differ from what was planned. A `staged` request is not yet seen.
  bool add(Request& request, Instant now, bool staged);
  /// A waiting request ends now, and a running one before the next step.
  void cancel(Request& request, Instant now);

  /// Chooses the next step, and returns how many like it may run back to back; 0 if it has none to run.
  std::int64_t plan(Instant now, bool may_admit);
  /// Adds its part.
  void count_prompts(PromptBacklog& backlog) const;
  /// They are of the lane's oldest prefilling requests.
  [[nodiscard]] std::span<const Chunk> chunks() const { return chunks_; }
  [[nodiscard]] bool has_chunks() const { return !chunks_.empty(); }
  [[nodiscard]] const PromptSums& prompts() const { return prompts_; }
  /// The sequences that get a token from that step, their context, and what each step of a run adds to it.
  [[nodiscard]] std::int64_t decodes() const { return decodes_; }
  [[nodiscard]] const ContextSize& context() const {
    static constexpr ContextSize none;
    return decodes_ > 0 ? lane_.decoding->context() : none;
  }
  [[nodiscard]] ContextSize growth() const { return lane_.decoding->growth(); }

  /// Moves the decoding sequences on. The requests of the chunks must have been charged for the step.
  void advance(const StepRun& step_run, const StepTime& decode_time);

  [[nodiscard]] Lane& lane() { return lane_; }
  [[nodiscard]] const Lane& lane() const { return lane_; }
  [[nodiscard]] std::int64_t running() const { return lane_.counts().running(); }
  [[nodiscard]] std::int64_t waiting() const {
    return lane_.counts().waiting + static_cast<std::int64_t>(lane_.waiting.staged());
  }
  /// Whether it has work that waits for no flow.
  [[nodiscard]] bool has_work() const {
    return running() + waiting() > 0 && lane_.loading.empty() && !lends_cache();
  }
  [[nodiscard]] bool lends_cache() const { return lane_.memory.departures() > 0; }
  [[nodiscard]] std::int64_t max_running() const { return max_running_; }
  /// Whether a request that waits could start in the step after the planned one, which has chunks.
  [[nodiscard]] bool has_next_prompt() const {
    return waiting() > 0 && running() < max_running() && !plan_.cache_bound;
  }
  /// Of the cache, once so many steps of the planned run have ended and the next has begun.
  [[nodiscard]] double kv_share_after(std::int64_t steps) const {
    return lane_.memory.cache().share_held(
        steps == 0 ? 0 : lane_.decoding->blocks_for(steps + 1) - lane_.step_blocks);
  }
  void audit() const;
  void prefetch(int stage) const;

 private:
  std::int64_t ask_scheduler(bool may_admit);
  [[nodiscard]] std::int64_t steps_that_fit() const;
  void end_prompt(Request& request, const Chunk& chunk, Instant now);
  void hand_off(Request& request, const Chunk& chunk, Instant now);
  void retire(Request& request);

  const LlmSpec* spec_;
  bool hands_off_;
  bool shortcuts_;
  std::int64_t max_running_;
  Scheduler schedule_;
  BatchLimits limits_;
  RequestObserver* observer_;
  BatchPlan plan_;
  std::vector<Chunk> chunks_;
  PromptSums prompts_;
  std::int64_t decodes_ = 0;
  Instant step_end_;  ///< Of the latest that it took part in.
  Lane lane_;
};

}  // namespace racksim
