#include "models/serving/batching/continuous.hpp"

#include <algorithm>
#include <utility>

namespace racksim {
namespace {

// Keeps the arithmetic on a run far from overflow.
constexpr std::int64_t most_steps_in_a_run = 4096;

/// After a preemption, the answer so far is prefilled with the prompt.
std::int64_t prompt_tokens(const Request& request) {
  return request.ask.input_tokens + request.sequence.generated;
}

}  // namespace

// The last token of an answer is never cached.
std::int64_t longest_answer(const LlmSpec& spec, std::int64_t input_tokens) {
  return std::min(spec.shard.shape.context, spec.kv_tokens() + 1) - input_tokens;
}

ContinuousBatcher::ContinuousBatcher(const LlmSpec& spec, std::unique_ptr<DecodeBatch> decoding,
                                     ReplicaOwner& owner, RequestObserver& observer)
    : spec_{&spec},
      max_running_{std::min(spec.max_batch, spec.max_tokens)},
      owner_{&owner},
      observer_{&observer},
      cache_{spec.kv_blocks},
      decoding_{std::move(decoding)} {}

bool ContinuousBatcher::add(Request& request, Instant now) {
  Sequence& sequence = request.sequence;
  sequence.last = std::min(request.ask.output_tokens, longest_answer(*spec_, request.ask.input_tokens));
  sequence.gaps_counted = request.ticket.measured && sequence.last == request.ask.output_tokens;
  sequence.cache_stall_mark = cache_stall(now);
  waiting_.push_back(&request);
  return waiting_.size() == 1 && running() < max_running_;
}

std::int64_t ContinuousBatcher::plan(Instant now) {
  past_stalls_ = cache_stall(now);
  stalled_since_ = Instant::never();
  const bool preempted = make_room_to_decode(now);

  std::int64_t budget = spec_->max_tokens - decoding_->size();
  for (std::size_t next = 0; budget > 0; ++next) {
    if (next == prefilling_.size() && (preempted || !start_next(now))) break;
    Request& request = *prefilling_[next];
    const std::int64_t left = prompt_tokens(request) - request.sequence.prefilled;
    chunks_.push_back({&request, request.sequence.prefilled, std::min(left, budget), left <= budget});
    budget -= chunks_.back().tokens;
  }
  if (!chunks_.empty() || preempted) return 1;
  return decoding_->size() == 0 ? 0 : steps_that_fit();
}

void ContinuousBatcher::advance(const Stride& stride, const Causes& felt_in_decoding) {
  if (stride.steps > 1 || stride.more) cache_.take(decoding_->blocks_for(stride.steps) - step_blocks_);
  decoding_->advance(stride, felt_in_decoding);
  step_blocks_ = stride.more ? decoding_->blocks_for(1) : 0;
  cache_.take(step_blocks_);
  while (Request* finished = decoding_->take_finished()) retire(*finished);

  std::ptrdiff_t ended = 0;
  for (const Chunk& chunk : chunks_) {
    chunk.request->sequence.prefilled += chunk.tokens;
    if (!chunk.ends_prompt) continue;
    end_prompt(*chunk.request, stride.end);
    ++ended;
  }
  prefilling_.erase(prefilling_.begin(), prefilling_.begin() + ended);
  chunks_.clear();
}

void ContinuousBatcher::audit() const {
  std::int64_t owned = decoding_->count_blocks() + step_blocks_;
  for (const Request* request : prefilling_) owned += blocks(prompt_tokens(*request));
  ensure(owned == cache_.held(), "every held KV block belongs to a running request");
  ensure(running() <= max_running_, "a batch is within its limit");
}

Duration ContinuousBatcher::cache_stall(Instant now) const {
  return stalled_since_ == Instant::never() ? past_stalls_ : past_stalls_ + (now - stalled_since_);
}

std::int64_t ContinuousBatcher::steps_that_fit() const {
  std::int64_t most = std::min(decoding_->longest_run(), most_steps_in_a_run);
  const std::int64_t available = cache_.free() + step_blocks_;
  if (decoding_->size() * most <= available) return most;
  std::int64_t least = 1;
  while (least < most) {
    const std::int64_t middle = (least + most + 1) / 2;
    if (decoding_->blocks_for(middle) <= available) {
      least = middle;
    } else {
      most = middle - 1;
    }
  }
  return least;
}

bool ContinuousBatcher::make_room_to_decode(Instant now) {
  bool preempted = false;
  for (step_blocks_ = decoding_->blocks_for(1); step_blocks_ > cache_.free();
       step_blocks_ = decoding_->blocks_for(1)) {
    preempt_youngest();
    preempted = true;
    stalled_since_ = now;
  }
  cache_.take(step_blocks_);
  return preempted;
}

void ContinuousBatcher::preempt_youngest() {
  ensure(running() > 1, "a request never preempts itself");
  Request* youngest = nullptr;
  if (prefilling_.empty()) {
    youngest = &decoding_->take_youngest();
    cache_.release(blocks(cached_tokens(*youngest)));
  } else {
    youngest = prefilling_.back();
    prefilling_.pop_back();
    cache_.release(blocks(prompt_tokens(*youngest)));
  }
  youngest->sequence.prefilled = 0;
  ++youngest->preemptions;
  ++preemptions_;
  waiting_.push_front(youngest);
}

bool ContinuousBatcher::start_next(Instant now) {
  if (waiting_.empty() || running() >= max_running_) return false;
  Request& request = *waiting_.front();
  const std::int64_t needed = blocks(prompt_tokens(request));
  if (needed > cache_.free()) {
    stalled_since_ = now;
    return false;
  }
  cache_.take(needed);
  waiting_.pop_front();
  prefilling_.push_back(&request);
  request.sequence.seniority = started_++;
  if (request.preemptions == 0) {
    request.charge(Cause::kv_cache, request.accounted + (past_stalls_ - request.sequence.cache_stall_mark));
  }
  request.charge(request.preemptions == 0 ? Cause::queue : Cause::kv_cache, now);
  return true;
}

void ContinuousBatcher::end_prompt(Request& request, Instant now) {
  Sequence& sequence = request.sequence;
  if (sequence.generated++ == 0) {
    owner_->on_first_token(request);
  } else {
    const Duration stall = now - sequence.last_token;
    request.longest_gap = std::max(request.longest_gap, stall);
    if (sequence.gaps_counted) observer_->on_gaps(request.ticket.workload, {stall});
  }
  sequence.last_token = now;
  if (sequence.generated == sequence.last) {
    retire(request);
  } else {
    decoding_->join(request);
  }
}

void ContinuousBatcher::retire(Request& request) {
  cache_.release(blocks(cached_tokens(request)));
  if (request.sequence.last == request.ask.output_tokens) {
    owner_->on_served(request, {});
    return;
  }
  const bool context_binds = spec_->shard.shape.context <= spec_->kv_tokens();
  owner_->on_served(request, {Outcome::failed, context_binds ? "outgrew_context" : "outgrew_kv_cache"});
}

}  // namespace racksim
