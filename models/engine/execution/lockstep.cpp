#include "models/engine/execution/lockstep.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/prefetch.hpp"

namespace racksim {
namespace {

constexpr std::size_t groups_in_a_cache = 64;

/// A single step's causes, as seen by one for whom the rest of it is interference.
inline Causes causes_beside(const StepCost& own, const ContextSize& context, const StepRun& step) {
  const Work work = own.exposed(context).work;
  const StepDelay delay{step.time[Cause::congestion], step.time[Cause::throttle], step.time[Cause::fault]};
  const Duration interference = step.first - work.total() - delay.total();
  if (interference < Duration{}) return step.time;  // By rounding, or padding that its own step would need.
  Causes alone = causes_of(work, delay);
  alone.add(Cause::interference, interference);
  return alone;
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
      lanes_{lanes},
      model_{&model},
      clock_{site, channels, *this},
      by_batch_{lanes.size() > 1 ? std::make_unique<CostsByBatch>() : nullptr},
      hold_{spec.role == Role::whole ? spec.llm()->engine.prefill_hold : PrefillHoldSpec{}},
      receive_interval_{spec.llm()->engine.front_end.receive_interval},
      first_use_stall_{
          Duration::from_seconds(spec.llm()->cold_start ? spec.llm()->engine.host.first_use_s : 0)},
      plans_ahead_{spec.llm()->engine.async_scheduling},
      one_of_many_{site.topology->nodes.size() > groups_in_a_cache * site.devices.size()},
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
    sum += batcher.kv_share_after(ended > 0 && &batcher == stepping_.front() ? ended : 0);
  return sum / static_cast<double>(lanes_.size());
}

void Lockstep::audit() const {
  for (const ContinuousBatcher& batcher : lanes_) {
    batcher.audit();
    ensure(clock_.awake() || !batcher.has_work(), "no replica idles while it has work");
  }
}

void Lockstep::add(ContinuousBatcher& lane, Request& request) {
  const bool staged = plans_ahead_ || receive_interval_ > 1;
  prefetch_state();
  // While any request is staged, the run already ends where the engine next looks.
  const bool first_staged = staged && !std::exchange(has_staged_, true);
  if (lane.add(request, events_->now(), staged) || first_staged || !clock_.running()) interrupt();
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
  const std::int64_t steps_to_poll = receive_interval_ - past_whole_blocks(steps_, receive_interval_);
  if (has_staged_) take_in(steps_to_poll == receive_interval_ || all_.prefill, !plans_ahead_);
  std::int64_t steps = plan();
  if (steps == 0 && has_staged_) {
    take_in(true, true);
    steps = plan();
  }
  if (has_staged_) steps = std::min(steps, has_polled_ ? 1 : steps_to_poll);
  if (steps > 0) start(steps);
  owner_->on_room();
}

void Lockstep::take_in(bool polls, bool releases_at_once) {
  has_staged_ = has_polled_ = false;
  for (ContinuousBatcher& batcher : lanes_) {
    WaitingQueue& waiting = batcher.lane().waiting;
    if (waiting.staged() == 0) continue;
    waiting.release();
    if (polls) waiting.poll();
    if (releases_at_once) waiting.release();
    has_staged_ = has_staged_ || waiting.staged() > 0;
    has_polled_ = has_polled_ || waiting.has_polled();
  }
}

std::int64_t Lockstep::plan() {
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
    return stepping_.empty() ? 0 : 1;
  }
  return steps;
}

inline const StepCost& Lockstep::cost_of(const ContinuousBatcher& batcher) const {
  const std::span<const Chunk> chunks = batcher.chunks();
  const bool drains = !chunks.empty() && chunks.back().ends_prompt && !batcher.has_next_prompt();
  if (stepping_.size() == 1) return model_->cost(batcher.decodes(), chunks, {}, drains);
  return model_->cost(batcher.decodes(), chunks,
                      {all_.tokens - model_->tokens_of(batcher.decodes(), chunks), all_.prefill,
                       all_.largest_batch, all_.ending_prompts - ending_prompts(chunks)},
                      drains);
}

const ContinuousBatcher& Lockstep::slowest() {
  by_batch_->clear();
  const ContinuousBatcher* found = stepping_.front();
  Duration longest;
  for (const ContinuousBatcher* batcher : stepping_) {
    const auto work_out = [&]() -> const StepCost& { return cost_of(*batcher); };
    const StepCost& cost =
        batcher->chunks().empty() ? by_batch_->of(batcher->decodes(), work_out) : work_out();
    const Duration length = cost.exposed(batcher->context()).work.total();
    found = length > longest ? batcher : found;
    longest = std::max(longest, length);
  }
  return *found;
}

void Lockstep::start(std::int64_t steps) {
  OtherRanks all;
  std::int64_t decoding = 0;
  for (const ContinuousBatcher* batcher : stepping_) {
    decoding += batcher->decodes();
    all.largest_batch = std::max(all.largest_batch, batcher->decodes());
    for (const Chunk& chunk : batcher->chunks()) {
      all.prefill = all.prefill || prefills({&chunk, 1});
      all.tokens += chunk.tokens;
      all.ending_prompts += chunk.ends_prompt ? 1 : 0;
    }
  }
  decode_tokens_ = model_->tokens_of(decoding, {});
  all_ = {all.tokens + decode_tokens_, all.prefill, all.largest_batch, all.ending_prompts};
  const ContinuousBatcher& pacer = stepping_.size() == 1 ? *stepping_.front() : slowest();
  const StepCost& cost = cost_of(pacer);
  if (first_use_stall_ > Duration{} && all_.prefill) [[unlikely]] {
    StepCost stalled = cost;
    stalled.fixed.host += std::exchange(first_use_stall_, {});
    clock_.start(stalled, pacer.context(), {}, 1);
    return;
  }
  clock_.start(cost, pacer.context(), steps > 1 ? pacer.growth() : ContextSize{}, steps);
}

void Lockstep::prefetch_state() const {
  if (!one_of_many_) return;
  constexpr std::size_t usual_batch = 512;
  prefetch_bytes(first_batch_, usual_batch);
  prefetch_bytes(static_cast<const void*>(stepping_.data()));
  prefetch_bytes(lanes_.data(), sizeof(ContinuousBatcher));
  prefetch_bytes(this, sizeof(*this));
  const ContinuousBatcher& batcher = lanes_.front();
  prefetch_bytes(batcher.chunks().data());
  prefetch_bytes(static_cast<const void*>(batcher.lane().prefilling.data()));
  first_batch_->prefetch(clock_.steps_left());
  if (!batcher.lane().prefilling.empty()) prefetch_bytes(batcher.lane().prefilling.front(), sizeof(Request));
}

void Lockstep::on_steps(const StepRun& step_run) {
  steps_ += step_run.steps;
  for (const ContinuousBatcher& batcher : lanes_) batched_ += step_run.steps * batcher.running();
  const bool alone = stepping_.size() == 1;
  if (!alone) by_batch_->clear();
  for (ContinuousBatcher* batcher : stepping_) {
    const std::span<const Chunk> chunks = batcher->chunks();
    const std::int64_t decodes = batcher->decodes();
    for (std::size_t index = 0; index < chunks.size(); ++index) {
      Request& request = *batcher->lane().prefilling[index];
      if (request.preemptions > 0) {
        request.charge(request.sequence.preempted_for, step_run.end);
      } else if (alone && chunks.size() == 1) {
        request.charge(step_run.time);
      } else {
        request.charge(
            causes_beside(own_cost(decodes, chunks.subspan(index, 1)), batcher->context(), step_run));
      }
    }
    if (decodes == 0 || (alone && chunks.empty())) {
      batcher->advance(step_run, step_run.time);
      continue;
    }
    const auto work_out = [&]() -> const StepCost& { return own_cost(decodes, {}); };
    batcher->advance(step_run, causes_beside(alone ? work_out() : by_batch_->of(decodes, work_out),
                                             batcher->context(), step_run));
  }
  if (!step_run.more) owner_->on_room();
}

const StepCost& Lockstep::own_cost(std::int64_t decodes, std::span<const Chunk> own) const {
  const std::int64_t others = decode_tokens_ - model_->tokens_of(decodes, {});
  return model_->cost(decodes, own, {others, false, others > 0 ? all_.largest_batch : 0});
}

}  // namespace racksim
