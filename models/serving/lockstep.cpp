#include "models/serving/lockstep.hpp"

#include <algorithm>

namespace racksim {
namespace {

constexpr std::size_t replicas_in_a_cache = 64;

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

Lockstep::Lockstep(const DeploymentSpec& spec, const Site& site, const Channels& channels,
                   LlmStepModel& model, std::span<ContinuousBatcher> lanes, ReplicaOwner& owner)
    : events_{site.events},
      owner_{&owner},
      lanes_{lanes},
      model_{&model},
      clock_{site, channels, *this},
      tokens_(static_cast<std::size_t>(spec.llm()->shard.pipeline)),
      decode_tokens_(tokens_.size()),
      one_of_many_{spec.replicas.size() > replicas_in_a_cache} {}

void Lockstep::set_evacuating(bool evacuating) {
  interrupt();
  evacuating_ = evacuating;
}

std::int64_t Lockstep::load() const {
  std::int64_t requests = 0;
  for (const ContinuousBatcher& lane : lanes_) requests += lane.running() + lane.waiting();
  return requests;
}

double Lockstep::kv_share() const {
  // A run of steps has only one lane.
  const std::int64_t ended = clock_.unreported_steps();
  double sum = 0;
  for (const ContinuousBatcher& lane : lanes_)
    sum += lane.kv_share_after(ended > 0 && &lane == stepping_.front().lane ? ended : 0);
  return sum / static_cast<double>(lanes_.size());
}

void Lockstep::audit() const {
  for (const ContinuousBatcher& lane : lanes_) {
    lane.audit();
    ensure(clock_.awake() || !lane.has_work(), "no replica idles while it has work");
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
  stepping_.clear();
  if (evacuating_) [[unlikely]] {
    for (ContinuousBatcher& lane : lanes_) lane.evacuate(events_->now());
  }
  std::int64_t steps = 0;
  std::size_t index = 0;
  for (ContinuousBatcher& lane : lanes_) {
    if (const std::int64_t run = lane.plan(events_->now()); run > 0) {
      // Which lane is the slowest can change with any step.
      steps = stepping_.empty() ? run : 1;
      stepping_.push_back({&lane, index});
    }
    index = index + 1 == tokens_.size() ? 0 : index + 1;
  }
  if (steps > 0) start(steps);
  if (steps > 0 && one_of_many_) note_footprint(steps);
  owner_->on_room();
}

void Lockstep::start(std::int64_t steps) {
  if (stepping_.size() == 1) {
    const ContinuousBatcher& lane = *stepping_.front().lane;
    decode_tokens_[stepping_.front().micro_batch] = model_->tokens_of(lane.decodes(), {});
    clock_.start(model_->cost(lane.decodes(), lane.chunks()), lane.context(), lane.growth(), steps);
    return;
  }
  std::ranges::fill(tokens_, 0);
  std::ranges::fill(decode_tokens_, 0);
  for (const auto& [lane, micro_batch] : stepping_) {
    tokens_[micro_batch] += model_->tokens_of(lane->decodes(), lane->chunks());
    decode_tokens_[micro_batch] += model_->tokens_of(lane->decodes(), {});
  }
  StepCost slowest;
  ContextSize its_context;
  Duration longest;
  for (const auto& [lane, micro_batch] : stepping_) {
    const StepCost cost =
        model_->cost(lane->decodes(), lane->chunks(),
                     tokens_[micro_batch] - model_->tokens_of(lane->decodes(), lane->chunks()));
    const Duration length = cost.at(lane->context()).total();
    if (length <= longest) continue;
    longest = length;
    slowest = cost;
    its_context = lane->context();
  }
  clock_.start(slowest, its_context, {}, 1);
}

void Lockstep::note_footprint(std::int64_t steps) {
  Footprint& footprint = clock_.renew_footprint();
  footprint.add(*this);
  footprint.add_items(stepping_);
  footprint.add_items(decode_tokens_);
  stepping_.front().lane->add_memory(steps, footprint);
}

void Lockstep::on_steps(const Stride& stride) {
  steps_ += stride.steps;
  for (const ContinuousBatcher& lane : lanes_) batched_ += stride.steps * lane.running();
  const bool alone = stepping_.size() == 1;
  for (const Stepping& stepping : stepping_) {
    const std::span<const Chunk> chunks = stepping.lane->chunks();
    for (const Chunk& chunk : chunks) {
      if (chunk.request->preemptions > 0) {
        chunk.request->charge(Cause::kv_cache, stride.end);
      } else {
        chunk.request->charge(alone && chunks.size() == 1 ? stride.time
                                                          : felt(stepping, stride, {&chunk, 1}));
      }
    }
    const bool mixed = (!alone || !chunks.empty()) && stepping.lane->decodes() > 0;
    stepping.lane->advance(stride, mixed ? felt(stepping, stride, {}) : stride.time);
  }
  if (!stride.more) owner_->on_room();
}

Causes Lockstep::felt(const Stepping& stepping, const Stride& step, std::span<const Chunk> own) const {
  const ContinuousBatcher& lane = *stepping.lane;
  const std::int64_t others = decode_tokens_[stepping.micro_batch] - model_->tokens_of(lane.decodes(), {});
  const Work work = model_->cost(lane.decodes(), own, others).at(lane.context());
  const Hindrance hindrance{step.time[Cause::congestion], step.time[Cause::throttle],
                            step.time[Cause::fault]};
  const Duration interference = step.first - work.total() - hindrance.total();
  if (interference < Duration{}) return step.time;  // By rounding alone.
  Causes alone = causes_of(work, hindrance);
  alone.add(Cause::interference, interference);
  return alone;
}

}  // namespace racksim
