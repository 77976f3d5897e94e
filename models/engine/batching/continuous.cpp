#include "models/engine/batching/continuous.hpp"

#include <algorithm>
#include <utility>

namespace racksim {
namespace {

// Keeps the arithmetic on a run far from overflow.
constexpr std::int64_t most_steps_in_a_run = 4096;

}  // namespace

Ending outgrown(const LlmSpec& spec) {
  return {Outcome::failed,
          spec.shard.shape.context <= spec.kv_tokens ? "outgrew_context" : "outgrew_kv_cache"};
}

ContinuousBatcher::ContinuousBatcher(const ReplicaSpec& spec, LaneSite site,
                                     std::unique_ptr<DecodeBatch> decoding, ReplicaOwner& owner,
                                     RequestObserver& observer, bool shortcuts)
    : spec_{spec.llm()},
      hands_off_{spec.role == Role::prefill},
      shortcuts_{shortcuts},
      max_running_{spec_->lane_batch()},
      schedule_{scheduler_for(spec_->engine.scheduler)},
      limits_{spec_->lane_tokens(),        spec_->lane_batch(),           spec_->speculation.queries(),
              spec_->engine.prompts_first, spec_->engine.chunked_prefill, spec.role == Role::decode,
              spec.queue.preempts},
      observer_{&observer},
      lane_{spec, std::move(site), std::move(decoding), owner} {}

bool ContinuousBatcher::add(Request& request, Instant now, bool staged) {
  Sequence& sequence = request.sequence;
  sequence.last =
      hands_off_ ? 1
                 : std::min(request.shape.output_tokens, longest_answer(*spec_, request.shape.input_tokens));
  const bool may_count = request.ticket.measured && sequence.last == request.shape.output_tokens;
  sequence.gaps_kept = may_count && (request.ticket.tenant->keeps_gaps || request.at_risk);
  sequence.gaps_counted = may_count && !sequence.gaps_kept;
  lane_.longest_answer = std::max(lane_.longest_answer, sequence.last);
  lane_.waits.begin_wait(request, now);
  if (sequence.migrating) {
    lane_.waiting.resume(request);
    return true;
  }
  if (staged) {
    lane_.waiting.stage(request);
    return false;
  }
  lane_.waiting.add(request);
  return limits_.preempts_by_priority ||
         ((lane_.waiting.size() == 1 || !lane_.waiting.is_fifo()) && running() < max_running_);
}

void ContinuousBatcher::cancel(Request& request, Instant now) {
  if (lane_.waiting.remove(request)) {
    lane_.waits.end_wait(request, now);
    lane_.owner->on_served(request, cancelled_ending);
  } else {
    lane_.has_cancelled = true;
  }
}

void ContinuousBatcher::count_prompts(PromptBacklog& backlog) const {
  const LaneCounts counts = lane_.counts();
  const bool has_prompt = counts.waiting > 0 && (counts.running() < max_running_ ||
                                                 lane_.outranked_by(lane_.waiting.next(lane_.now)));
  ++backlog.ranks;
  backlog.ranks_with_prompt += has_prompt ? 1 : 0;
  backlog.tokens += has_prompt ? lane_.waiting.prompt_tokens(limits_.max_tokens) : 0;
  backlog.budget += limits_.max_tokens;
  backlog.decoding = backlog.decoding || counts.decoding > 0;
  backlog.prefilling = backlog.prefilling || counts.prefilling > 0;
}

std::int64_t ContinuousBatcher::plan(Instant now, bool may_admit) {
  lane_.now = now;
  if (now != step_end_) lane_.decoding->stall_until(now, Cause::kv_cache);
  if (lane_.has_cancelled) [[unlikely]] {
    lane_.has_cancelled = false;
    lane_.drop_cancelled();
  }
  chunks_.clear();
  prompts_ = {};
  const std::int64_t blocks = lane_.decoding->next_blocks();
  if (shortcuts_ && lane_.waiting.empty() && lane_.prefilling.empty() &&
      blocks <= lane_.memory.cache().free()) {
    // With no prompt to choose and no need to preempt, every scheduler just decodes.
    lane_.reserve_for_decoding(blocks);
    lane_.waits.set_cache_bound(false, now);
    decodes_ = lane_.decoding->size();
    return decodes_ == 0 ? 0 : steps_that_fit();
  }
  return ask_scheduler(may_admit);
}

std::int64_t ContinuousBatcher::ask_scheduler(bool may_admit) {
  // Reused, so that no step allocates.
  plan_.chunks.clear();
  plan_.decodes = plan_.cache_bound = plan_.preempted = plan_.may_change = false;
  limits_.max_running = may_admit ? max_running_ : 0;
  schedule_(limits_, lane_, plan_);
  lane_.waits.set_cache_bound(plan_.cache_bound, lane_.now);
  decodes_ = plan_.decodes ? lane_.decoding->size() : 0;

  auto next = lane_.prefilling.begin();
  for (const std::int64_t tokens : plan_.chunks) {
    Request& request = **next++;
    request.charge(request.preemptions > 0 ? request.sequence.preempted_for : Cause::queue, lane_.now);
    const std::int64_t cached = request.sequence.prefilled;
    prompts_.add(chunks_.emplace_back(cached, tokens, cached + tokens == prompt_tokens(request)));
  }
  if (!chunks_.empty()) return 1;
  if (decodes_ == 0) return 0;
  // What a blocked queue offers next can change from step to step, as blocks are evicted and time passes.
  const bool may_unblock = plan_.cache_bound && (!lane_.waiting.is_fifo() || spec_->prefix_cache);
  return plan_.may_change || may_unblock ? 1 : steps_that_fit();
}

void ContinuousBatcher::advance(const StepRun& step_run, const StepTime& decode_time) {
  DecodeBatch& decoding = *lane_.decoding;
  step_end_ = step_run.end;
  if (decodes_ > 0) {
    lane_.steps_unpreempted += step_run.steps;
    const auto [filled, freed] = decoding.advance(step_run, decode_time);
    const std::int64_t reserved =
        std::exchange(lane_.step_blocks, step_run.more ? decoding.next_blocks() : 0);
    std::int64_t growth = filled - reserved;
    if (freed > 0) lane_.memory.cache().take(std::exchange(growth, -freed));
    lane_.memory.cache().take(growth + lane_.step_blocks);
    while (decoding.has_finished()) retire(decoding.take_finished());
  } else {
    decoding.stall_until(step_run.end, Cause::interference);
    lane_.memory.cache().take(-std::exchange(lane_.step_blocks, 0));
  }

  std::ptrdiff_t next = 0;
  for (const Chunk& chunk : chunks_) {
    const auto place = lane_.prefilling.begin() + next;
    Request& request = **place;
    request.sequence.prefilled += chunk.tokens;
    if (chunk.ends_prompt) {
      lane_.prefilling.erase(place);
      end_prompt(request, chunk, step_run.end);
    } else {
      if (hands_off_ && request.sequence.last_sent == Instant{}) request.sequence.last_sent = step_run.end;
      ++next;
    }
  }
}

void ContinuousBatcher::audit() const {
  ensure(lane_.accounts_for_its_blocks(), "every held KV block belongs to a request");
  ensure(running() <= max_running_, "a batch is within its limit");
}

void ContinuousBatcher::prefetch(int stage) const {
  lane_.waiting.prefetch(stage);
  if (stage == 0) {
    prefetch_bytes(chunks_.data());
    prefetch_bytes(plan_.chunks.data());
    prefetch_bytes(static_cast<const void*>(lane_.prefilling.data()));
  } else if (!lane_.prefilling.empty()) {
    lane_.prefilling.front()->prefetch();
  }
}

inline std::int64_t ContinuousBatcher::steps_that_fit() const {
  std::int64_t most = std::min(lane_.decoding->longest_run(), most_steps_in_a_run);
  // A cache that is on its way mostly arrives within a step, and would cut a run short.
  if (most == 1 || !lane_.loading.empty()) return 1;
  const std::int64_t available = lane_.memory.cache().free() + lane_.step_blocks;
  if (lane_.decoding->size() * spec_->layout.growth() * most <= available) return most;
  std::int64_t least = 1;
  while (least < most) {
    const std::int64_t middle = (least + most + 1) / 2;
    if (lane_.decoding->blocks_for(middle) <= available) {
      least = middle;
    } else {
      most = middle - 1;
    }
  }
  return least;
}

void ContinuousBatcher::end_prompt(Request& request, const Chunk& chunk, Instant now) {
  Sequence& sequence = request.sequence;
  sequence.migrating = false;
  if (sequence.generated == 0) lane_.owner->on_first_token(request);
  if (hands_off_ && request.shape.output_tokens > 1) {
    hand_off(request, chunk, now);
    return;
  }
  if (sequence.generated++ == 0) {
    sequence.last_sent = now;
  } else {
    observer_->note_steps(request, 1, now, spec_->engine.front_end.stream_interval,
                          sequence.generated == sequence.last);
  }
  if (sequence.generated == sequence.last) {
    retire(request);
  } else {
    lane_.memory.share(request, cached_tokens(request));
    lane_.decoding->join(request, now);
  }
}

void ContinuousBatcher::hand_off(Request& request, const Chunk& chunk, Instant now) {
  const std::int64_t prompt = request.shape.input_tokens;
  lane_.memory.leave_cached(request, prompt);
  lane_.memory.park(request, prompt - 1, prompt);
  if (spec_->engine.streams_cache && request.sequence.last_sent > Instant{}) {
    request.sequence.source->sent_ahead = chunk.cached;
    request.sequence.source->head_start = now - request.sequence.last_sent;
  }
  lane_.owner->on_served(request, {});
}

void ContinuousBatcher::retire(Request& request) {
  lane_.memory.leave_cached(request, cached_tokens(request));
  lane_.memory.release(request, cached_tokens(request));
  lane_.owner->on_served(request,
                         request.sequence.last == request.shape.output_tokens ? Ending{} : outgrown(*spec_));
}

}  // namespace racksim
