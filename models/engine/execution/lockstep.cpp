#include "models/engine/execution/lockstep.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/mapped.hpp"
#include "sim/core/prefetch.hpp"

namespace racksim {
namespace {

/// A single step's time, as seen by one for whom the rest of it is interference.
inline StepTime time_beside(const StepCost& own, const ContextSize& context, const StepRun& step) {
  const Work work = own.exposed(context);
  const Duration interference = step.first - work.total() - step.time.delay.total();
  if (interference < Duration{}) return step.time;  // By rounding, or padding that its own step would need.
  return {work, step.time.delay, interference};
}

}  // namespace

std::vector<std::vector<NodeId>> lockstep_groups(const LlmShard& shard, std::span<const NodeId> devices) {
  std::vector<std::vector<NodeId>> groups;
  if (shard.shape.experts > 0) {
    groups.emplace_back(devices.begin(), devices.end());
    return groups;
  }
  for (std::int64_t rank = 0; rank < shard.data; ++rank)
    groups.push_back(devices_of_rank(shard, devices, rank));
  return groups;
}

Lockstep::Lockstep(const ReplicaSpec& spec, const Site& site, const Channels& channels, LlmStepModel& model,
                   std::span<ContinuousBatcher> lanes, ReplicaOwner& owner)
    : events_{site.events},
      owner_{&owner},
      replica_{site.replica},
      lanes_{lanes},
      model_{&model},
      clock_{site, channels, *this},
      by_batch_{lanes.size() > 1 ? std::make_unique<CostsByBatch>() : nullptr},
      hold_{spec.role == Role::whole ? spec.llm()->engine.prefill_hold : PrefillHoldSpec{}},
      receive_interval_{spec.llm()->engine.front_end.receive_interval},
      first_use_stall_{
          Duration::from_seconds(spec.llm()->cold_start ? spec.llm()->engine.host.first_use_s : 0)},
      plans_ahead_{spec.llm()->engine.async_scheduling},
      has_pipeline_{spec.llm()->shard.pipeline > 1},
      first_batch_{lanes.front().lane().decoding.get()} {}

void Lockstep::set_evacuating(bool evacuating) {
  interrupt();
  evacuating_ = evacuating;
}

double Lockstep::kv_share() const {
  // A run of steps has only one lane.
  const std::int64_t ended = clock_.unreported_steps();
  double sum = 0;
  for (const ContinuousBatcher& batcher : lanes_)
    sum += batcher.kv_share_after(ended > 0 && &batcher == alone_ ? ended : 0);
  return sum / static_cast<double>(lanes_.size());
}

void Lockstep::audit() const {
  for (const ContinuousBatcher& batcher : lanes_) {
    batcher.audit();
    ensure(clock_.awake() || !batcher.has_work(), "no replica idles while it has work");
  }
}

void Lockstep::add(ContinuousBatcher& lane, Request& request) {
  const std::int64_t cached = request.sequence.source ? request.sequence.source->tokens : 0;
  newest_ = {{cached, prompt_tokens(request) - cached, true}, request.shape.output_tokens - 1};
  if (clock_.prefetches()) {
    prefetch_bytes(this, sizeof(*this));
    prefetch_bytes(&lane, sizeof(lane));
  } else if (lanes_.size() == 1) {
    model_->prefetch(lane.running(), newest_.prompt);
  }

  const bool staged = plans_ahead_ || receive_interval_ > 1;
  // While any request is staged, the run already ends where the engine next needs to look.
  const bool first_staged = staged && !std::exchange(has_staged_, true);
  if (lane.add(request, events_->now(), staged) || !clock_.running()) {
    interrupt();
  } else if (staged && receive_interval_ == 1) {
    // The next step is already planned, so if it is part of this run, the poll before it needs no event.
    const std::int64_t steps = clock_.unreported_steps() + 2;
    if (clock_.steps_left() < steps) return;
    clock_.end_after(steps);
    lane.lane().waiting.poll();
    polled_join_at_ = steps_ + steps;
  } else if (first_staged) {
    clock_.cut_short();
  }
}

void Lockstep::interrupt() {
  if (clock_.running()) {
    clock_.cut_short();
  } else {
    clock_.dispatch_at(events_->now());
  }
}

void Lockstep::on_dispatch() {
  if (evacuating_) [[unlikely]] {
    for (ContinuousBatcher& batcher : lanes_) evacuate(batcher.lane(), events_->now());
  }
  if (const std::int64_t steps = has_staged_ ? take_in_and_plan() : plan(); steps > 0) {
    if (alone_ != nullptr) {
      start_alone(steps);
    } else {
      start_together();
    }
  }
  owner_->offer_room();
}

std::int64_t Lockstep::take_in_and_plan() {
  const std::int64_t steps_to_poll =
      receive_interval_ == 1 ? 1 : receive_interval_ - steps_ % receive_interval_;
  take_in(steps_to_poll == receive_interval_ || prefills_, !plans_ahead_);
  std::int64_t steps = plan();
  if (steps == 0 && has_staged_) {
    take_in(true, true);
    steps = plan();
  }
  return has_staged_ ? std::min(steps, has_polled_ ? 1 : steps_to_poll) : steps;
}

void Lockstep::take_in(bool polls, bool releases_at_once) {
  const bool polled_may_join = steps_ >= std::exchange(polled_join_at_, 0);
  std::size_t staged = 0;
  std::size_t polled = 0;
  for (ContinuousBatcher& batcher : lanes_) {
    WaitingQueue& waiting = batcher.lane().waiting;
    if (!waiting.has_staged()) continue;
    if (polled_may_join) waiting.release();
    if (polls) waiting.poll();
    if (releases_at_once) waiting.release();
    staged += waiting.staged();
    polled += waiting.polled();
  }
  has_staged_ = staged > 0;
  has_polled_ = polled > 0;
}

inline std::int64_t Lockstep::plan() {
  if (lanes_.size() > 1 || hold_.enabled()) return plan_together();
  alone_ = lanes_.data();
  return alone_->plan(events_->now(), true);
}

std::int64_t Lockstep::plan_together() {
  PromptBacklog backlog;
  if (hold_.enabled()) {
    for (const ContinuousBatcher& batcher : lanes_) batcher.count_prompts(backlog);
  }
  const bool may_admit = !hold_.enabled() || hold_.admits(backlog, steps_);
  stepping_.clear();
  std::int64_t steps = 0;
  for (ContinuousBatcher& batcher : lanes_) {
    if (const std::int64_t run = batcher.plan(events_->now(), may_admit); run > 0) {
      // Which lane is the slowest can change with any step, as can a hold.
      steps = stepping_.empty() && backlog.ranks_with_prompt == 0 ? run : 1;
      stepping_.push_back(&batcher);
    }
  }
  // The sequences that prompts are held for may have been cancelled, or be waiting for blocks.
  if (steps == 0 && !may_admit) {
    for (ContinuousBatcher& batcher : lanes_) {
      if (batcher.plan(events_->now(), true) > 0) stepping_.push_back(&batcher);
    }
    steps = stepping_.empty() ? 0 : 1;
  }
  alone_ = stepping_.size() == 1 ? stepping_.front() : nullptr;
  return steps;
}

inline bool Lockstep::drains(const ContinuousBatcher& batcher) const {
  return has_pipeline_ && batcher.has_chunks() && batcher.chunks().back().ends_prompt &&
         !batcher.has_next_prompt();
}

void Lockstep::start_alone(std::int64_t steps) {
  const ContinuousBatcher& batcher = *alone_;
  prefills_ = batcher.prompts().prefills > 0;
  start(batcher,
        batcher.has_chunks() ? model_->cost(batcher.decodes(), batcher.chunks(), {}, drains(batcher))
                             : model_->decoding_cost(batcher.decodes()),
        steps);
}

void Lockstep::start_together() {
  OtherRanks all;
  std::int64_t decoding = 0;
  for (const ContinuousBatcher* batcher : stepping_) {
    const PromptSums& prompts = batcher->prompts();
    decoding += batcher->decodes();
    all = {all.tokens + prompts.tokens, all.prefill || prompts.prefills > 0,
           std::max(all.largest_batch, batcher->decodes()), all.ending_prompts + prompts.ending};
  }
  decode_tokens_ = model_->tokens_of(decoding);
  largest_batch_ = all.largest_batch;
  prefills_ = all.prefill;
  all.tokens += decode_tokens_;

  by_batch_->clear();
  const ContinuousBatcher* slowest = nullptr;
  StepCost its_cost;
  Duration longest = Duration::from_ticks(-1);
  for (const ContinuousBatcher* batcher : stepping_) {
    const auto work_out = [&]() -> const StepCost& {
      OtherRanks others = all;
      others.tokens -= model_->tokens_of(batcher->decodes()) + batcher->prompts().tokens;
      others.ending_prompts -= batcher->prompts().ending;
      return model_->cost(batcher->decodes(), batcher->chunks(), others, drains(*batcher));
    };
    const StepCost& cost = batcher->has_chunks() ? work_out() : by_batch_->of(batcher->decodes(), work_out);
    if (const Duration length = cost.exposed(batcher->context()).total(); length > longest) {
      longest = length;
      slowest = batcher;
      its_cost = cost;
    }
  }
  if (slowest == nullptr) report_bug("a step has a lane");
  start(*slowest, its_cost, 1);
}

inline void Lockstep::start(const ContinuousBatcher& pacer, const StepCost& cost, std::int64_t steps) {
  if (first_use_stall_ > Duration{} && prefills_) [[unlikely]] {
    StepCost stalled = cost;
    stalled.fixed.host += std::exchange(first_use_stall_, {});
    clock_.start(stalled, pacer.context(), {}, 1);
    return;
  }
  clock_.start(cost, pacer.context(), steps > 1 ? pacer.growth() : ContextSize{}, steps);
}

void Lockstep::prefetch(int stage) const {
  constexpr std::size_t usual_batch_bytes = 576;
  const ContinuousBatcher& batcher = lanes_.front();
  clock_.prefetch(stage);
  owner_->prefetch(replica_, stage);
  prefetch_through(batcher, stage);
  if (stage == 0) prefetch_bytes(first_batch_, usual_batch_bytes);
  if (stage != 1) return;
  first_batch_->prefetch(clock_.steps_left(), batcher.has_chunks() ? newest_.decoded_tokens : 0);
  if (batcher.waiting() > 0) model_->prefetch(batcher.running(), newest_.prompt);
}

void Lockstep::on_steps(const StepRun& step_run) {
  steps_ += step_run.steps;
  batched_ += step_run.steps *
              (lanes_.size() == 1 ? lanes_.front().running() : summed(lanes_, &ContinuousBatcher::running));
  if (alone_ != nullptr) {
    advance_alone(step_run);
  } else {
    advance_together(step_run);
  }
  if (!step_run.more) owner_->offer_room();
}

void Lockstep::advance_alone(const StepRun& step_run) {
  ContinuousBatcher& batcher = *alone_;
  if (batcher.has_chunks()) charge_chunks(batcher, step_run);
  if (!batcher.has_chunks() || batcher.decodes() == 0) {
    batcher.advance(step_run, step_run.time);
  } else {
    batcher.advance(step_run,
                    time_beside(model_->decoding_cost(batcher.decodes()), batcher.context(), step_run));
  }
}

void Lockstep::advance_together(const StepRun& step_run) {
  by_batch_->clear();
  for (ContinuousBatcher* batcher : stepping_) {
    if (batcher->has_chunks()) charge_chunks(*batcher, step_run);
    const std::int64_t decodes = batcher->decodes();
    if (decodes == 0) {
      batcher->advance(step_run, step_run.time);
      continue;
    }
    const StepCost& own = by_batch_->of(decodes, [&]() -> const StepCost& { return own_cost(decodes, {}); });
    batcher->advance(step_run, time_beside(own, batcher->context(), step_run));
  }
}

void Lockstep::charge_chunks(ContinuousBatcher& batcher, const StepRun& step_run) const {
  const std::span<const Chunk> chunks = batcher.chunks();
  for (std::size_t index = 0; index < chunks.size(); ++index) {
    Request& request = *batcher.lane().prefilling[index];
    if (request.preemptions > 0) {
      request.charge(request.sequence.preempted_for, step_run.end);
    } else if (alone_ != nullptr && chunks.size() == 1) {
      request.charge(step_run.time);
    } else {
      request.charge(
          time_beside(own_cost(batcher.decodes(), chunks.subspan(index, 1)), batcher.context(), step_run));
    }
  }
}

const StepCost& Lockstep::own_cost(std::int64_t decodes, std::span<const Chunk> own) const {
  const std::int64_t others = alone_ != nullptr ? 0 : decode_tokens_ - model_->tokens_of(decodes);
  return model_->cost(decodes, own, {others, false, others > 0 ? largest_batch_ : 0});
}

}  // namespace racksim
