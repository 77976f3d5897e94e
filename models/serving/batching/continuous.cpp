#include "models/serving/batching/continuous.hpp"

#include <algorithm>
#include <utility>

namespace racksim {
namespace {

// Keeps the arithmetic on a run far from overflow.
constexpr std::int64_t most_steps_in_a_run = 4096;

}  // namespace

// The last token of an answer is never cached.
std::int64_t longest_answer(const LlmSpec& spec, std::int64_t input_tokens) {
  return std::min(spec.shard.shape.context, spec.kv_tokens + 1) - input_tokens;
}

Ending outgrown(const LlmSpec& spec) {
  return {Outcome::failed,
          spec.shard.shape.context <= spec.kv_tokens ? "outgrew_context" : "outgrew_kv_cache"};
}

ContinuousBatcher::ContinuousBatcher(const DeploymentSpec& spec, LaneSite site,
                                     std::unique_ptr<DecodeBatch> decoding, ReplicaOwner& owner,
                                     RequestObserver& observer)
    : spec_{spec.llm()},
      hands_off_{spec.role == Role::prefill},
      prompts_first_{spec_->engine.prompts_first && spec.role != Role::decode},
      max_running_{spec_->lane_batch()},
      owner_{&owner},
      observer_{&observer},
      memory_{*spec_, std::move(site)},
      waiting_{spec.queue},
      decoding_{std::move(decoding)} {}

bool ContinuousBatcher::add(Request& request, Instant now) {
  Sequence& sequence = request.sequence;
  sequence.last =
      hands_off_ ? 1 : std::min(request.ask.output_tokens, longest_answer(*spec_, request.ask.input_tokens));
  const bool may_count = request.ticket.measured && sequence.last == request.ask.output_tokens;
  sequence.gaps_kept = may_count && (request.ticket.tenant->may_abandon || request.at_risk);
  sequence.gaps_counted = may_count && !sequence.gaps_kept;
  sequence.cache_stall_mark = cache_stall(now);
  if (sequence.migrating) {
    waiting_.resume(request);
    return true;
  }
  waiting_.add(request);
  return (waiting_.size() == 1 || !waiting_.is_fifo()) && running() < max_running_;
}

void ContinuousBatcher::cancel(Request& request, Instant now) {
  if (waiting_.remove(request)) {
    charge_wait(request, now);
    owner_->on_served(request, cancelled_ending);
  } else {
    has_cancelled_ = true;
  }
}

void ContinuousBatcher::wipe(Instant now) {
  for (Request* request : waiting_.take_all()) charge_wait(*request, now);
  decoding_->stall_until(now, Cause::fault);
  while (decoding_->size() > 0) decoding_->take_youngest();
  for (auto* moving : {&loading_, &swapping_out_}) {
    for (Request* request : std::exchange(*moving, {})) memory_.stop_moving(*request);
  }
  prefilling_.clear();
  chunks_.clear();
  step_blocks_ = 0;
  past_stalls_ = cache_stall(now);
  stalled_since_ = Instant::never();
  memory_.wipe();
}

void ContinuousBatcher::evict(Request& request, Instant now) {
  if (waiting_.remove(request)) {
    charge_wait(request, now);
    return;
  }
  memory_.stop_moving(request);
  if (std::erase(swapping_out_, &request) == 1) {
    memory_.end_swap(request);
    return;
  }
  ensure(std::erase(loading_, &request) == 1, "a request whose cache is elsewhere waits, swaps or loads");
  memory_.release(request, prompt_tokens(request));
}

void ContinuousBatcher::evacuate(Instant now) {
  decoding_->stall_until(now, Cause::kv_cache);
  const auto send_away = [&](Request& request, std::int64_t computed, std::int64_t held) {
    request.charge(Cause::queue, now);
    request.sequence.migrating = true;
    if (computed > 0) {
      memory_.park(request, computed, held);
    } else {
      memory_.release(request, held);
    }
    owner_->on_displaced(request);
  };
  // The youngest first, since each goes to the head of its new queue.
  while (!prefilling_.empty()) {
    Request& request = *prefilling_.back();
    prefilling_.pop_back();
    send_away(request, request.sequence.prefilled, prompt_tokens(request));
  }
  while (decoding_->size() > 0) {
    Request& request = decoding_->take_youngest();
    send_away(request, cached_tokens(request), cached_tokens(request));
  }
  for (Request* request : waiting_.take_all()) {
    charge_wait(*request, now);
    owner_->on_displaced(*request);
  }
}

std::int64_t ContinuousBatcher::plan(Instant now) {
  past_stalls_ = cache_stall(now);
  stalled_since_ = Instant::never();
  decoding_->stall_until(now, Cause::kv_cache);
  if (std::exchange(has_cancelled_, false)) drop_cancelled(now);
  const std::int64_t preemptions = preemptions_;
  if (!make_room_to_decode(now)) return 0;
  const bool preempted = preemptions_ > preemptions;

  std::int64_t budget = spec_->max_tokens;
  if (!prompts_first_) budget -= decoding_->size() * spec_->speculation.queries();
  for (std::size_t next = 0; budget > 0; ++next) {
    while (next == prefilling_.size() && !preempted && start_next(now)) {
    }
    if (next == prefilling_.size()) break;
    Request& request = *prefilling_[next];
    request.charge(request.preemptions > 0 ? Cause::kv_cache : Cause::queue, now);
    const std::int64_t left = prompt_tokens(request) - request.sequence.prefilled;
    chunks_.push_back({&request, request.sequence.prefilled, std::min(left, budget), left <= budget});
    budget -= chunks_.back().tokens;
  }
  if (!chunks_.empty()) return 1;
  if (decoding_->size() == 0) return 0;
  // What a blocked queue offers next can change from step to step, as blocks are evicted and time passes.
  const bool may_unblock = stalled_since_ != Instant::never() && (!waiting_.is_fifo() || spec_->prefix_cache);
  return preempted || may_unblock ? 1 : steps_that_fit();
}

void ContinuousBatcher::add_memory(std::int64_t steps, Footprint& footprint) const {
  footprint.add(*this);
  decoding_->add_memory(steps, footprint);
  if (chunks_.empty()) return;
  footprint.add_items(chunks_);
  footprint.add_items(prefilling_);
  footprint.add(*chunks_.front().request);
}

void ContinuousBatcher::advance(const Stride& stride, const Causes& felt_in_decoding) {
  if (decoding_waits()) decoding_->stall_until(stride.end, Cause::interference);
  const std::int64_t filled = decoding_waits() ? 0 : decoding_->advance(stride, felt_in_decoding);
  const std::int64_t reserved = std::exchange(step_blocks_, stride.more ? decoding_->blocks_for(1) : 0);
  memory_.cache().take(filled + step_blocks_ - reserved);
  while (Request* finished = decoding_->take_finished()) retire(*finished);

  for (const Chunk& chunk : chunks_) {
    chunk.request->sequence.prefilled += chunk.tokens;
    if (!chunk.ends_prompt) continue;
    prefilling_.erase(prefilling_.begin());
    end_prompt(*chunk.request, stride.end);
  }
  chunks_.clear();
}

void ContinuousBatcher::audit() const {
  ensure(own_blocks() + memory_.leaving_blocks() == memory_.cache().held(),
         "every held KV block belongs to a request");
  ensure(running() <= max_running_, "a batch is within its limit");
}

std::int64_t ContinuousBatcher::own_blocks() const {
  std::int64_t blocks = decoding_->count_blocks() + step_blocks_ + memory_.cache().shared_held();
  for (const auto* requests : {&prefilling_, &loading_}) {
    for (const Request* request : *requests)
      blocks += spec_->layout.blocks(prompt_tokens(*request)) - request->sequence.shared.blocks;
  }
  return blocks;
}

Duration ContinuousBatcher::cache_stall(Instant now) const {
  return stalled_since_ == Instant::never() ? past_stalls_ : past_stalls_ + (now - stalled_since_);
}

std::int64_t ContinuousBatcher::steps_that_fit() const {
  std::int64_t most = std::min(decoding_->longest_run(), most_steps_in_a_run);
  const std::int64_t available = memory_.cache().free() + step_blocks_;
  if (decoding_->size() * spec_->layout.groups() * most <= available) return most;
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

void ContinuousBatcher::drop_cancelled(Instant now) {
  while (Request* request = decoding_->take_cancelled()) {
    memory_.release(*request, cached_tokens(*request));
    owner_->on_served(*request, cancelled_ending);
  }
  for (Request* request : std::exchange(prefilling_, {})) {
    if (!request->cancelled) {
      prefilling_.push_back(request);
      continue;
    }
    memory_.release(*request, prompt_tokens(*request));
    request->charge(Cause::queue, now);
    owner_->on_served(*request, cancelled_ending);
  }
}

// False if the step must wait for flows: of requests being swapped out, or of others still loading.
bool ContinuousBatcher::make_room_to_decode(Instant now) {
  KvCache& cache = memory_.cache();
  std::int64_t needed = decoding_->blocks_for(1);
  for (; needed > cache.free(); needed = decoding_->blocks_for(1)) {
    stalled_since_ = now;
    if (needed <= cache.free() + memory_.leaving_blocks() || decoding_->size() + std::ssize(prefilling_) == 1)
      return false;
    preempt_youngest();
  }
  cache.take(step_blocks_ = needed);
  return true;
}

void ContinuousBatcher::preempt_youngest() {
  const bool decodes = prefilling_.empty();
  Request& youngest = decodes ? decoding_->take_youngest() : *prefilling_.back();
  if (!decodes) prefilling_.pop_back();
  ++youngest.preemptions;
  ++preemptions_;
  const auto on_out = [this, &youngest] {
    std::erase(swapping_out_, &youngest);
    waiting_.resume(youngest);
  };
  if (decodes && memory_.swap_out(youngest, cached_tokens(youngest), on_out)) {
    swapping_out_.push_back(&youngest);
    return;
  }
  memory_.release(youngest, decodes ? cached_tokens(youngest) : prompt_tokens(youngest));
  waiting_.resume(youngest);
}

bool ContinuousBatcher::start_next(Instant now) {
  if (waiting_.empty() || running() >= max_running_) return false;
  Request& request = waiting_.next(now);
  const SharedPart part = memory_.match(request);
  // Those on their way out come back first, so their blocks are not for the queue.
  if (!swapping_out_.empty() || !memory_.fits(request, part)) {
    stalled_since_ = now;
    return false;
  }
  waiting_.remove(request);
  charge_wait(request, now);
  if (request.cancelled) {
    owner_->on_served(request, cancelled_ending);
    return true;
  }
  if (request.preemptions == 0 && !owner_->may_start(request)) return true;
  request.sequence.seniority = started_++;
  const bool loads = memory_.hold(request, part, [this, &request] {
    std::erase(loading_, &request);
    prefilling_.push_back(&request);
    has_cancelled_ = has_cancelled_ || request.cancelled;
  });
  (loads ? loading_ : prefilling_).push_back(&request);
  return true;
}

void ContinuousBatcher::charge_wait(Request& request, Instant now) const {
  if (request.sequence.migrating) {
    request.charge(Cause::fault, now);
    return;
  }
  if (request.preemptions == 0)
    request.charge(Cause::kv_cache,
                   request.accounted + (cache_stall(now) - request.sequence.cache_stall_mark));
  request.charge(request.preemptions == 0 ? Cause::queue : Cause::kv_cache, now);
}

void ContinuousBatcher::end_prompt(Request& request, Instant now) {
  Sequence& sequence = request.sequence;
  if (sequence.generated++ == 0) {
    owner_->on_first_token(request);
  } else {
    observer_->note_gap(request, now - sequence.last_token);
  }
  sequence.last_token = now;
  sequence.migrating = false;
  if (sequence.generated == sequence.last) {
    retire(request);
  } else {
    memory_.share(request, cached_tokens(request));
    decoding_->join(request);
  }
}

void ContinuousBatcher::retire(Request& request) {
  const bool answered = request.sequence.last == request.ask.output_tokens;
  memory_.share(request, cached_tokens(request));
  if (hands_off_ && !answered) {
    memory_.park(request, cached_tokens(request), cached_tokens(request));
  } else {
    memory_.release(request, cached_tokens(request));
  }
  owner_->on_served(request, answered || hands_off_ ? Ending{} : outgrown(*spec_));
}

}  // namespace racksim
