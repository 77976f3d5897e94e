#include "models/serving/llm_replica.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

LlmReplica::LlmReplica(const DeploymentSpec& spec, LlmKernels& kernels, const Site& site,
                       std::unique_ptr<DecodeBatch> decoding, ReplicaOwner& owner, RequestObserver& observer)
    : events_{site.events},
      owner_{&owner},
      batcher_{*spec.llm(), std::move(decoding), owner, observer},
      model_{spec, kernels, site},
      clock_{site, model_.channels(), *this} {}

void LlmReplica::enqueue(Request& request) {
  const bool changes_plan = batcher_.add(request, events_->now());
  if (!clock_.running()) {
    clock_.dispatch_at(events_->now());
  } else if (changes_plan) {
    clock_.cut_short();
  }
}

std::int64_t LlmReplica::vacancy(std::int64_t outstanding) const {
  return batcher_.has_backlog() ? 0 : std::max<std::int64_t>(0, batcher_.max_running() - outstanding);
}

ReplicaUsage LlmReplica::read_usage() {
  clock_.catch_up();
  usage_.busy = clock_.busy_time();
  usage_.preemptions = batcher_.preemptions();
  usage_.peak_kv_share = batcher_.read_peak_kv_share();
  return usage_;
}

void LlmReplica::audit() const {
  batcher_.audit();
  ensure(!batcher_.has_work() || clock_.awake(), "no replica idles while it has work");
}

void LlmReplica::on_dispatch() {
  const std::int64_t steps = batcher_.plan(events_->now());
  if (steps == 0) return;
  const DecodeBatch& decoding = batcher_.decoding();
  const bool started_prompts = !batcher_.chunks().empty();
  clock_.start(model_.cost(decoding.size(), batcher_.chunks()), decoding.context(), decoding.size(), steps);
  if (started_prompts) owner_->on_room();
}

void LlmReplica::on_steps(const Stride& stride) {
  const std::int64_t batch = running();
  usage_.steps += stride.steps;
  usage_.batched += stride.steps * batch;

  const std::span<const Chunk> chunks = batcher_.chunks();
  for (const Chunk& chunk : chunks) {
    if (chunk.request->preemptions > 0) {
      chunk.request->charge(Cause::kv_cache, stride.end);
    } else {
      chunk.request->charge(chunks.size() == 1 ? stride.time : felt(stride.time, {&chunk, 1}));
    }
  }
  const bool mixed = !chunks.empty() && batcher_.decoding().size() > 0;
  batcher_.advance(stride, mixed ? felt(stride.time, {}) : stride.time);
  if (running() < batch) owner_->on_room();
}

Causes LlmReplica::felt(const Causes& step, std::span<const Chunk> own) const {
  const DecodeBatch& decoding = batcher_.decoding();
  Causes alone = model_.cost(decoding.size(), own).at(decoding.context());
  for (const Cause delay : {Cause::congestion, Cause::fault}) alone.add(delay, step[delay]);
  const Duration interference = step.total() - alone.total();
  if (interference < Duration{}) return step;  // By rounding alone.
  alone.add(Cause::interference, interference);
  return alone;
}

}  // namespace racksim
