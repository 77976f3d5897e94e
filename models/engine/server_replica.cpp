#include "models/engine/server_replica.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {

namespace {

/// Interpolates linearly between the sizes given; a batch below the smallest takes as long as that one.
double batch_seconds(const std::map<std::int64_t, double>& batch_times, std::int64_t size) {
  const auto above = batch_times.lower_bound(size);
  ensure(above != batch_times.end(), "no batch is larger than the largest that was timed");
  if (above->first == size || above == batch_times.begin()) return above->second;
  const auto below = std::prev(above);
  return std::lerp(below->second, above->second,
                   real(size - below->first) / real(above->first - below->first));
}

PassBatch padded(const std::vector<Request*>& requests) {
  PassBatch batch{{std::ssize(requests)}};
  for (const Request* request : requests) {
    batch.shape.tokens = std::max(batch.shape.tokens, request->shape.input_tokens);
    batch.inputs += request->shape.input_bytes ? 0 : 1;
    batch.outputs += request->shape.output_bytes ? 0 : 1;
  }
  return batch;
}

}  // namespace

ServerStepModel::ServerStepModel(const ReplicaSpec& spec, const Site& site)
    : spec_{&std::get<ServerSpec>(spec.model)} {
  if (spec_->pass) pass_.emplace(spec, site, channels_);
  if (!spec.placed || spec.placed->of_ops) return;
  embeddings_.emplace(*spec.placed, *spec.device, site, channels_);
  looked_up_ = spec.placed->row * spec.placed->lookups / real(site.devices.size());
}

StepCost ServerStepModel::cost(const PassBatch& batch, double service_s) {
  const std::int64_t size = batch.shape.batch;
  ops_.clear();
  if (pass_) {
    pass_->add_ops(batch, ops_);
  } else {
    const double seconds = spec_->service_time ? service_s : batch_seconds(spec_->batch_times, size);
    ops_.push_back({{.compute = std::max(Duration::from_ticks(1), Duration::from_seconds(seconds))}});
  }
  if (embeddings_) ops_.push_back(embeddings_->reads(looked_up_ * real(size)));
  return compose({ops_});
}

ServerReplica::ServerReplica(const ReplicaSpec& spec, const Site& site, ReplicaOwner& owner)
    : spec_{&std::get<ServerSpec>(spec.model)},
      events_{site.events},
      owner_{&owner},
      waiting_{spec.queue},
      window_{spec_->window, spec_->target},
      model_{spec, site},
      clock_{site, model_.channels(), *this} {}

void ServerReplica::enqueue(Request& request) {
  waiting_.add(request);
  if (clock_.running()) return;
  if (full()) {
    on_dispatch();
  } else {
    clock_.dispatch_at(std::max(events_->now(), window_end()));
  }
}

// The fuller a forming batch, the better: spreading requests would leave every batch waiting for its window.
std::int64_t ServerReplica::vacancy(std::int64_t outstanding) const {
  return clock_.running() || outstanding >= spec_->max_batch ? 0 : 1 + outstanding;
}

ReplicaUsage ServerReplica::read_usage() {
  usage_.busy = clock_.busy_time();
  return usage_;
}

void ServerReplica::audit() const {
  ensure(clock_.running() == !batch_.empty(), "a server runs exactly when it has a batch");
  ensure(waiting_.empty() || clock_.awake(), "no server sleeps on a queue");
}

void ServerReplica::cancel(Request& request) {
  if (!waiting_.remove(request)) return;
  request.charge(Cause::queue, events_->now());
  owner_->on_served(request, cancelled_ending);
}

void ServerReplica::wipe() {
  clock_.abandon();
  batch_.clear();
  for (Request* request : waiting_.take_all()) request->charge(Cause::queue, events_->now());
}

void ServerReplica::evict(Request& request) {
  waiting_.remove(request);
  request.charge(Cause::queue, events_->now());
}

void ServerReplica::set_evacuating(bool evacuating) {
  if (!evacuating) return;
  for (Request* request : waiting_.take_all()) {
    request->charge(Cause::queue, events_->now());
    owner_->on_displaced(*request);
  }
}

void ServerReplica::on_dispatch() {
  if (waiting_.empty()) return;
  if (!full() && events_->now() < window_end()) {
    clock_.dispatch_at(window_end());
    return;
  }
  take_batch();
  if (batch_.empty()) {
    owner_->offer_room();
  } else {
    clock_.start(model_.cost(padded(batch_), batch_.front()->shape.service_s), {}, {}, 1);
  }
}

void ServerReplica::take_batch() {
  while (!waiting_.empty() && running() < spec_->max_batch) {
    Request& request = waiting_.next(events_->now());
    waiting_.remove(request);
    request.charge(Cause::queue, events_->now());
    if (owner_->may_start(request)) batch_.push_back(&request);
  }
}

void ServerReplica::on_steps(const StepRun& step_run) {
  ++usage_.steps;
  usage_.batched += running();
  // Each leaves the batch before it is reported, so that a policy sees the load without it.
  std::ranges::reverse(batch_);
  while (!batch_.empty()) {
    Request& request = *batch_.back();
    batch_.pop_back();
    request.charge(step_run.time);
    window_.observe(step_run.end - request.arrival);
    owner_->on_first_token(request);
    owner_->on_served(request, {});
  }
  if (full()) on_dispatch();
  owner_->offer_room();
}

}  // namespace racksim
