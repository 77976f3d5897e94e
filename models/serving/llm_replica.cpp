#include "models/serving/llm_replica.hpp"

#include <algorithm>
#include <utility>

namespace racksim {
namespace {

constexpr std::size_t replicas_in_a_cache = 64;

}  // namespace

LlmReplica::LlmReplica(const DeploymentSpec& spec, const Site& site, const Channels& channels,
                       const LlmSupplies& supplies, ReplicaOwner& owner)
    : events_{site.events},
      owner_{&owner},
      model_{supplies.model},
      clock_{site, channels, *this},
      tokens_(static_cast<std::size_t>(spec.llm()->shard.pipeline)),
      decode_tokens_(tokens_.size()),
      one_of_many_{spec.replicas.size() > replicas_in_a_cache} {
  const LlmSpec& llm = *spec.llm();
  lanes_.reserve(static_cast<std::size_t>(llm.shard.data) * tokens_.size());
  for (std::int64_t rank = 0; rank < llm.shard.data; ++rank) {
    LaneSite lane{.devices = devices_of_rank(llm.shard, site.devices, rank),
                  .mover = supplies.mover,
                  .interrupt = [this] { interrupt(); }};
    if (llm.offload) {
      std::vector<NodeId> nearest;
      nearest.reserve(lane.devices.size());
      for (const NodeId device : lane.devices)
        nearest.push_back(memory_node(*site.fabric, device, llm.offload->tier).value());
      lane.store.emplace(std::move(nearest), supplies.store_at);
    }
    for (std::size_t i = 0; i < tokens_.size(); ++i)
      lanes_.emplace_back(spec, lane, supplies.make_batch(), owner, *supplies.observer);
  }
}

void LlmReplica::enqueue(Request& request) {
  request.sequence.lane = lanes_.size() == 1 ? 0 : choose_lane(request);
  if (lanes_[request.sequence.lane].add(request, events_->now()) || !clock_.running()) interrupt();
}

void LlmReplica::cancel(Request& request) {
  interrupt();
  lanes_[request.sequence.lane].cancel(request, events_->now());
}

void LlmReplica::wipe() {
  clock_.abandon();
  for (ContinuousBatcher& lane : lanes_) lane.wipe(events_->now());
}

void LlmReplica::evict(Request& request) {
  interrupt();
  lanes_[request.sequence.lane].evict(request, events_->now());
}

void LlmReplica::set_evacuating(bool evacuating) {
  interrupt();
  evacuating_ = evacuating;
}

bool LlmReplica::lends_cache() const { return std::ranges::any_of(lanes_, &ContinuousBatcher::lends_cache); }

std::int64_t LlmReplica::running() const {
  std::int64_t requests = 0;
  for (const ContinuousBatcher& lane : lanes_) requests += lane.running();
  return requests;
}

std::int64_t LlmReplica::overtaken_by(const Request& request) const {
  std::int64_t requests = 0;
  for (const ContinuousBatcher& lane : lanes_) requests += lane.queue().overtaken_by(request);
  return requests;
}

std::int64_t LlmReplica::vacancy(std::int64_t outstanding) const {
  if (std::ranges::any_of(lanes_, &ContinuousBatcher::waiting)) return 0;
  return std::max<std::int64_t>(0, lanes_.front().max_running() * std::ssize(lanes_) - outstanding);
}

double LlmReplica::kv_share() const {
  // A run of steps has only one lane.
  const std::int64_t ended = clock_.unreported_steps();
  double sum = 0;
  for (const ContinuousBatcher& lane : lanes_)
    sum += lane.kv_share_after(ended > 0 && &lane == stepping_.front().lane ? ended : 0);
  return sum / static_cast<double>(lanes_.size());
}

ReplicaUsage LlmReplica::read_usage() {
  clock_.catch_up();
  ReplicaUsage usage = usage_;
  usage.busy = clock_.busy_time();
  for (ContinuousBatcher& lane : lanes_) {
    usage.preemptions += lane.preemptions();
    usage.peak_kv_share = std::max(usage.peak_kv_share, lane.memory().cache().read_peak());
  }
  return usage;
}

void LlmReplica::audit() const {
  for (const ContinuousBatcher& lane : lanes_) {
    lane.audit();
    ensure(clock_.awake() || !lane.has_work(), "no replica idles while it has work");
  }
}

void LlmReplica::on_dispatch() {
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

void LlmReplica::start(std::int64_t steps) {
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

void LlmReplica::note_footprint(std::int64_t steps) {
  Footprint& footprint = clock_.renew_footprint();
  footprint.add(*this);
  footprint.add_items(stepping_);
  footprint.add_items(decode_tokens_);
  stepping_.front().lane->add_memory(steps, footprint);
}

void LlmReplica::on_steps(const Stride& stride) {
  const std::int64_t batch = running();
  usage_.steps += stride.steps;
  usage_.batched += stride.steps * batch;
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

void LlmReplica::interrupt() {
  if (clock_.running()) {
    clock_.cut_short();
  } else {
    clock_.dispatch_at(events_->now());
  }
}

// The lane that has most of the prompt cached, unless it is much busier than the least loaded.
std::size_t LlmReplica::choose_lane(const Request& request) {
  constexpr std::int64_t tolerated_excess = 4;
  const auto load = [](const ContinuousBatcher& lane) { return lane.running() + lane.waiting(); };
  auto chosen = std::ranges::min_element(lanes_, {}, load);
  if (request.ask.prefix) {
    clock_.catch_up();
    const std::int64_t most = load(*chosen) + tolerated_excess;
    chosen = std::ranges::min_element(lanes_, {}, [&](ContinuousBatcher& lane) {
      return std::pair{load(lane) <= most ? -lane.memory().match(request).blocks : 1, load(lane)};
    });
  }
  return static_cast<std::size_t>(chosen - lanes_.begin());
}

Causes LlmReplica::felt(const Stepping& stepping, const Stride& step, std::span<const Chunk> own) const {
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
