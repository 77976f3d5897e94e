#include "models/engine/batching/decode_ledger.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/prefetch.hpp"

namespace racksim {

void DecodeLedger::prefetch() const {
  prefetch_bytes(counted_.data());
  prefetch_bytes(long_gaps_.data(), long_gaps_.size() * sizeof(LongGap));
}

void DecodeLedger::stall_until(Instant now, Cause cause) {
  causes_.add(cause, now - step_end_ - stall_);
  stall_ = now - step_end_;
}

void DecodeLedger::advance(const StepRun& step_run, const StepTime& time) {
  Duration first = step_run.first;
  const bool was_stalled = stalled();
  if (was_stalled) {
    first += std::exchange(stall_, {});
    for (const Request* latecomer : latecomers_) count_gaps(*latecomer, -1);
  }
  std::uint32_t workload = 0;
  for (const std::int64_t sequences : counted_) {
    if (sequences > 0) observer_->on_gaps(workload, {first, step_run.growth, step_run.steps, sequences});
    ++workload;
  }
  if (!replayed_from_.empty()) remember({first, step_run.growth, step_run.steps}, step_run.end);
  step_ += step_run.steps;
  time.add_to(causes_);
  step_end_ = step_run.end;

  if (observer_->reads_longest_gaps()) {
    const Duration longest = first + step_run.growth * (step_run.steps - 1);
    while (!long_gaps_.empty() && long_gaps_.back().length <= longest) long_gaps_.pop_back();
    long_gaps_.push_back({step_, longest});
  }
  if (was_stalled) settle_latecomers();
}

void DecodeLedger::join(Request& request, Instant now, bool alone) {
  request.sequence.unseen_from_step = step_;
  if (replays(request.sequence)) replayed_from_.insert(step_);
  if (alone || !stalled()) {
    step_end_ = now;
    stall_ = {};
  } else if (stream_interval_ == 1) {
    latecomers_.push_back(&request);
  }
  request.causes -= causes_;
  count_gaps(request, 1);
}

void DecodeLedger::leave(Request& request) {
  if (!latecomers_.empty()) std::erase(latecomers_, &request);
  Sequence& sequence = request.sequence;
  request.causes += causes_;
  request.accounted = step_end_ + stall_;
  count_gaps(request, -1);
  if (stream_interval_ > 1) {
    replay_chunks(request);
  } else if (step_ > sequence.unseen_from_step) {
    replay_steps(request);
    sequence.last_sent = step_end_;
  }
  if (!replays(sequence)) return;
  replayed_from_.erase(replayed_from_.find(sequence.unseen_from_step));
  forget_before(replayed_from_.empty() ? step_ : *replayed_from_.begin());
}

void DecodeLedger::remember(const TokenGaps& gaps, Instant end) {
  if (stream_interval_ == 1) {
    history_.push_back({step_, gaps});
    return;
  }
  const std::size_t first = step_ends_.size();
  step_ends_.resize(first + static_cast<std::size_t>(gaps.count));
  for (std::int64_t step = gaps.count; step-- > 0;) {
    step_ends_[first + static_cast<std::size_t>(step)] = end;
    end = end + (Duration{} - gaps.first - gaps.growth * step);
  }
}

void DecodeLedger::forget_before(std::int64_t step) {
  while (!history_.empty() && history_.front().from_step < step) history_.pop_front();
  // In bulk, so that each is moved about once.
  if (const std::int64_t needed = step_ - step; std::ssize(step_ends_) > 2 * needed)
    step_ends_.erase(step_ends_.begin(), step_ends_.end() - needed);
}

void DecodeLedger::count_gaps(const Request& request, std::int64_t sign) {
  if (!request.sequence.gaps_counted || stream_interval_ > 1) return;
  if (request.ticket.workload >= counted_.size()) counted_.resize(request.ticket.workload + 1);
  counted_[request.ticket.workload] += sign;
}

// Their first gap was shorter than the others', so they count as having joined after it.
void DecodeLedger::settle_latecomers() {
  for (Request* request : latecomers_) {
    Sequence& sequence = request->sequence;
    observer_->note_gap(*request, step_end_ - std::exchange(sequence.last_sent, step_end_));
    count_gaps(*request, 1);
    if (replays(sequence)) {
      replayed_from_.erase(replayed_from_.find(sequence.unseen_from_step));
      replayed_from_.insert(step_);
    }
    sequence.unseen_from_step = step_;
  }
  latecomers_.clear();
}

void DecodeLedger::replay_steps(Request& request) const {
  Sequence& sequence = request.sequence;
  if (observer_->reads_longest_gaps()) {
    const auto since_joining =
        std::ranges::upper_bound(long_gaps_, sequence.unseen_from_step, {}, &LongGap::step);
    request.longest_gap = std::max(request.longest_gap, since_joining->length);
  }
  if (!sequence.gaps_kept) return;
  for (auto past = std::ranges::lower_bound(history_, sequence.unseen_from_step, {}, &PastStepRun::from_step);
       past != history_.end(); ++past)
    sequence.gaps.push_back(past->gaps);
}

void DecodeLedger::replay_chunks(Request& request) const {
  const Sequence& sequence = request.sequence;
  for (std::int64_t step = sequence.unseen_from_step; step < step_;) {
    const std::int64_t steps = std::min(stream_interval_ - sequence.unsent_steps, step_ - step);
    step += steps;
    observer_->note_steps(request, steps, *(step_ends_.end() - 1 - (step_ - step)), stream_interval_,
                          step == step_ && sequence.generated == sequence.last);
  }
}

}  // namespace racksim
