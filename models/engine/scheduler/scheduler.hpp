// The first stage of a step: which sequences get how many tokens. A scheduler sees counts and no request, so
// it can be tested without a replica.
#pragma once

#include <cstdint>
#include <vector>

#include "models/engine/replica_spec.hpp"

namespace racksim {

struct BatchLimits {
  std::int64_t max_tokens = 1;         ///< vLLM's `max_num_batched_tokens`.
  std::int64_t max_running = 1;        ///< Its `max_num_seqs`.
  std::int64_t tokens_per_decode = 1;  ///< More with speculation.
};

struct LaneCounts {
  std::int64_t waiting = 0;
  std::int64_t loading = 0;  ///< Admitted, with a KV cache still on its way.
  std::int64_t prefilling = 0;
  std::int64_t decoding = 0;

  [[nodiscard]] std::int64_t running() const { return loading + prefilling + decoding; }
};

struct CacheCounts {
  std::int64_t free = 0;
  std::int64_t leaving = 0;    ///< Held by requests that have left, until their flows end.
  std::int64_t to_decode = 0;  ///< The new blocks that one step of the decoding sequences may need.
};

/// One lane's sequences and KV cache, and what a scheduler may do to them.
class LaneView {
 public:
  virtual ~LaneView() = default;

  [[nodiscard]] virtual LaneCounts counts() const = 0;
  [[nodiscard]] virtual CacheCounts blocks() const = 0;
  /// Of a prefilling sequence, numbered from the oldest.
  [[nodiscard]] virtual std::int64_t prompt_left(std::size_t sequence) const = 0;

  virtual void reserve_for_decoding(std::int64_t blocks) = 0;
  /// Takes the head of the queue, if its whole prompt fits the cache. It may be refused or have to load, so
  /// true does not mean that one more sequence prefills.
  virtual bool admit_next() = 0;
  virtual void preempt_youngest() = 0;
};

struct BatchPlan {
  bool decodes = false;              ///< Whether the decoding sequences each get a token.
  std::vector<std::int64_t> chunks;  ///< Prompt tokens for the oldest prefilling sequences, in order.
  bool cache_bound = false;          ///< Whether it held anything back for want of KV blocks.
  bool preempted = false;
};

/// Fills in an empty plan, and leaves it without work if there is none that can run. If it plans decoding,
/// it has reserved the blocks. A plan without chunks must be the same again while the lane is unchanged,
/// since its steps then run back to back.
using Scheduler = void (*)(const BatchLimits& limits, LaneView& lane, BatchPlan& plan);

/// Every decoding sequence gets its token, and prompts get what is left of `max_tokens`.
void schedule_chunked_prefill(const BatchLimits& limits, LaneView& lane, BatchPlan& plan);
/// A step that has a prompt to work on does nothing else.
void schedule_prefill_first(const BatchLimits& limits, LaneView& lane, BatchPlan& plan);

inline Scheduler scheduler_for(const ReplicaSpec& spec) {
  return spec.llm()->engine.prompts_first && spec.role != Role::decode ? schedule_prefill_first
                                                                       : schedule_chunked_prefill;
}

// What schedulers share.

/// Preempts the youngest sequences until the rest can decode. False if the step must wait for flows: of
/// requests being swapped out, or of others still loading.
bool make_room_to_decode(LaneView& lane, BatchPlan& plan);
/// Spends `budget` tokens on prompts in order, admitting more as it goes unless the plan has preempted.
void add_prefill_chunks(const BatchLimits& limits, std::int64_t budget, LaneView& lane, BatchPlan& plan);

}  // namespace racksim
