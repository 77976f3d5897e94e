#include "models/serving/deployment.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "models/engine/batching/continuous.hpp"
#include "sim/core/text.hpp"

namespace racksim {
namespace {

constexpr Bytes token_id_size{4};

Bytes prompt_bytes(const Request& request) { return token_id_size * real(request.shape.input_tokens); }

/// A replica's own devices are known to reach each other, so its first stands for them.
void require_hand_off(const DeploymentSpec& prefill, const DeploymentSpec& decode,
                      const RackContext& context) {
  for (const std::vector<NodeId>& from : prefill.replicas) {
    for (const std::vector<NodeId>& to : decode.replicas) {
      if (context.fabric->connected(from.front(), to.front()) &&
          context.fabric->connected(from.back(), to.back()))
        continue;
      throw LayoutError{decode.origin,
                        "no path carries the KV cache from {} to {}; add links, or choose other devices",
                        context.topology->nodes[from.front()].name, context.topology->nodes[to.front()].name};
    }
  }
}

}  // namespace

Deployment::Deployment(const DeploymentSpec& entry, const DeploymentSpec* decode, const RackContext& context)
    : llm_{entry.llm()},
      pass_{entry.pass()},
      context_{context},
      gateway_{entry.admission, Scope::deployment},
      deferred_{*context.events, *this},
      counts_sessions_{std::ranges::any_of(
          entry.admission, [](const AdmissionSpec& policy) { return policy.kind->counts_sessions; })},
      entry_{entry, context, *this},
      requests_{[this](std::uint32_t slot) { on_crossed(requests_[slot]); }} {
  if (decode == nullptr) return;
  require_hand_off(entry, *decode, context);
  decode_.emplace(*decode, context, static_cast<FleetOwner&>(*this));
}

std::uint32_t Deployment::submit(const Ticket& ticket, const RequestShape& shape) {
  if (in_flight() >= entry_.spec().most_in_flight) {
    throw LayoutError{entry_.spec().origin,
                      "{} are waiting at once; lower the load or add an admission policy",
                      counted(static_cast<std::int64_t>(in_flight()), "request")};
  }
  const std::uint32_t slot = requests_.take();
  RoutedRequest& request = requests_[slot];
  // In place, since assigning would build a whole request and then copy it.
  std::destroy_at(&request);
  ::new (&request) RoutedRequest{{.ticket = ticket, .shape = shape, .arrival = now(), .accounted = now()},
                                 {.slot = slot, .in_flight = true, .timer = &requests_.timer(slot)}};
  const auto too_long = [&](const Fleet& fleet) {
    return longest_answer(*fleet.spec().llm(), shape.input_tokens) < 1;
  };
  if (llm_ != nullptr && (too_long(entry_) || (decode_ && too_long(*decode_)))) {
    end(request,
        {Outcome::rejected,
         shape.input_tokens >= llm_->shard.shape.context ? "prompt_over_context" : "prompt_over_kv_cache"});
  } else if (over_context(shape)) {
    end(request, {Outcome::rejected, "prompt_over_context"});
  } else if (gateway_.empty()) {
    entry_.route(request);
  } else {
    request.transit.reopens_session = counts_sessions_ && shape.place.opens_session() &&
                                      sessions_.contains(session_key(ticket.workload, shape.place.session));
    deferred_.offer(request);
  }
  return slot;
}

void Deployment::cancel(std::uint32_t slot) {
  RoutedRequest& request = requests_[slot];
  request.cancelled = true;
  if (request.routing.fleet != nullptr) {
    request.routing.fleet->cancel(request);
    return;
  }
  deferred_.remove(request);
  end(request, cancelled_ending);
}

void Deployment::on_session_ended(std::uint32_t workload, std::int64_t session) {
  if (!counts_sessions_ || sessions_.erase(session_key(workload, session)) == 0) return;
  if (gateway_.watches()) gateway_.note_load(now(), load(true));
  deferred_.review_soon();
}

std::optional<Denial> Deployment::judge(RoutedRequest& request) {
  judged_load_ = with_other_stages(entry_.load_met_by(request, gateway_.watches()), gateway_.watches());
  RequestView view = view_of(request, now(), now());
  view.reopens_session = request.transit.reopens_session;
  return gateway_.denial(view, judged_load_);
}

void Deployment::let_in(RoutedRequest& request) {
  const TurnPlace& place = request.shape.place;
  // A first turn that its client has given up on may be let in after its session has ended.
  if (counts_sessions_ && place.in_conversation() &&
      context_.observer->is_open(request.ticket.workload, place) &&
      sessions_.insert(session_key(request.ticket.workload, place.session)).second)
    deferred_.on_session_opened(request);
  request.transit.admitted = now();
  judged_load_.sessions = std::ssize(sessions_);
  gateway_.admit(gateway_view_of(request), judged_load_);
  entry_.route(request);
}

void Deployment::refuse(RoutedRequest& request, std::string_view reason) {
  end(request, {Outcome::rejected, reason});
}

std::vector<RoutedRequest*> Deployment::requests_in_flight() {
  std::vector<RoutedRequest*> found;
  found.reserve(in_flight());
  for (std::size_t slot = 0; slot < requests_.size(); ++slot) {
    if (requests_[slot].transit.in_flight) found.push_back(&requests_[slot]);
  }
  std::ranges::sort(
      found, {}, [](const RoutedRequest* each) { return std::pair{each->ticket.id, each->ticket.attempt}; });
  return found;
}

void Deployment::stop_crossing(RoutedRequest& request) {
  switch (std::exchange(request.transit.crossing, Transit::Crossing::none)) {
    case Transit::Crossing::none:
      break;
    case Transit::Crossing::host:
      entry_.way_of(request).front_end->cancel(request.transit.slot);
      break;
    case Transit::Crossing::transfer:
      context_.fabric->stop(request.transit.transfer);
      break;
    case Transit::Crossing::message:
      context_.events->cancel(*request.transit.timer);
      // A message is charged as it is sent.
      for (const Cause cause : {Cause::congestion, Cause::fabric, Cause::fault, Cause::host}) {
        const Duration unspent = std::clamp(request.accounted - now(), Duration{}, request.causes[cause]);
        request.charge(cause, request.accounted + (Duration{} - unspent));
      }
      break;
  }
}

// Time in steps is the entry's alone, since a pool's utilisation means nothing summed with another's.
QueueView Deployment::with_other_stages(QueueView queue, bool in_detail) const {
  queue.sessions = std::ssize(sessions_);
  queue.waiting += entry_.deferred();
  if (!decode_) return queue;
  const QueueView decoding = decode_->load(in_detail);
  queue.waiting += decoding.waiting + decode_->deferred();
  queue.running += decoding.running;
  queue.kv_share = std::max(queue.kv_share, decoding.kv_share);
  return queue;
}

bool Deployment::over_context(const RequestShape& shape) const {
  return pass_ != nullptr && pass_->model.context > 0 && shape.input_tokens > pass_->model.context;
}

std::optional<Duration> Deployment::host_work(const RequestShape& shape) const {
  if (llm_ == nullptr && pass_ == nullptr) return std::nullopt;
  const EngineSpec& engine = llm_ != nullptr ? llm_->engine : pass_->engine;
  const std::int64_t tokens = llm_ != nullptr || pass_->model.context > 0 ? shape.input_tokens : 0;
  const double work_s = engine.front_end.request_s + engine.front_end.token_s * real(tokens);
  if (llm_ == nullptr && work_s == 0) return std::nullopt;
  return Duration::from_seconds(work_s);
}

void Deployment::on_assigned(RoutedRequest& request) {
  const HostWay& way = request.routing.fleet->way_of(request);
  if (request.routing.fleet != &entry_ || request.routing.started) {
    request.routing.fleet->enqueue(request);
  } else if (const std::optional<Duration> work = host_work(request.shape);
             work && way.front_end != nullptr) {
    request.transit.crossing = Transit::Crossing::host;
    way.front_end->submit(*work, *this, request.transit.slot);
    if (llm_ != nullptr) context_.fabric->expect_message(way.inbound, prompt_bytes(request));
  } else {
    send_in(request, /*ends_event=*/false);
  }
}

void Deployment::on_host_done(std::uint32_t tag, Duration slowed) {
  RoutedRequest& request = requests_[tag];
  request.charge(Cause::fault, request.accounted + slowed);
  request.charge(Cause::host, now());
  send_in(request, /*ends_event=*/true);
}

void Deployment::send_in(RoutedRequest& request, bool ends_event) {
  const HostWay& way = entry_.way_of(request);
  if (request.shape.input_bytes) {
    send_bytes(request,
               {way.host, way.device, *request.shape.input_bytes, std::nullopt, entry_.spec().traffic_class});
  } else if (llm_ != nullptr && way.front_end != nullptr) {
    send_tokens(request, context_.fabric->message(way.inbound, prompt_bytes(request)),
                Duration::from_seconds(decode_ ? llm_->engine.front_end.proxy_s : 0));
    if (ends_event && context_.events->skip_to(request.accounted)) {
      on_crossed(request);
    } else {
      await_tokens(request);
    }
  } else {
    on_crossed(request);
  }
}

std::optional<std::string_view> Deployment::refusal_at_start(const RoutedRequest& request) {
  if (!gateway_.watches() || request.routing.fleet != &entry_) return std::nullopt;
  return gateway_.refusal_at_start(gateway_view_of(request), load(true));
}

void Deployment::on_first_token(RoutedRequest& request) {
  if (decode_ && request.routing.fleet == &entry_ && request.shape.output_tokens > 1) return;
  if (gateway_.watches()) gateway_.on_first_token(gateway_view_of(request));
  if (llm_ == nullptr) return;
  const HostWay& way = request.routing.fleet->way_of(request);
  request.first_token_causes = request.causes;
  // An only token is timed as the last one.
  if (way.front_end == nullptr || request.shape.output_tokens == 1) return;
  add_to(request.first_token_causes, context_.fabric->message(way.outbound, token_id_size));
  request.first_token_causes.add(Cause::host, request.routing.fleet->relay_time(request));
}

void Deployment::on_left_fleet(RoutedRequest& request, const Ending& ending) {
  if (ending.outcome != Outcome::completed) {
    leave(request, ending);
  } else if (request.sequence.source) {
    hand_off(request);
  } else {
    send_out(request);
  }
}

void Deployment::hand_off(RoutedRequest& request) {
  const LlmSpec& decode = *decode_->spec().llm();
  if (longest_answer(decode, request.shape.input_tokens) < 2) {
    leave(request, outgrown(decode));
    return;
  }
  request.prefill_causes = request.causes;
  decode_->route(request);
}

void Deployment::send_out(RoutedRequest& request) {
  const HostWay& way = request.routing.fleet->way_of(request);
  if (request.shape.output_bytes) {
    send_bytes(request, {way.device, way.host, *request.shape.output_bytes, std::nullopt,
                         request.routing.fleet->spec().traffic_class});
  } else if (llm_ != nullptr && way.front_end != nullptr) {
    send_tokens(request, context_.fabric->message(way.outbound, token_id_size),
                request.routing.fleet->relay_time(request));
    await_tokens(request);
  } else {
    on_crossed(request);
  }
}

void Deployment::send_bytes(RoutedRequest& request, const Transfer& transfer) {
  request.transit.crossing = Transit::Crossing::transfer;
  request.transit.transfer = context_.fabric->send(transfer, *this, request.transit.slot);
}

void Deployment::send_tokens(RoutedRequest& request, const FabricTime& time, Duration in_software) {
  request.transit.crossing = Transit::Crossing::message;
  request.charge(time);
  request.charge(Cause::host, request.accounted + in_software);
}

void Deployment::await_tokens(const RoutedRequest& request) {
  requests_.prefetch_slot(request.transit.slot);
  context_.events->schedule(*request.transit.timer, request.accounted, Phase::completion);
}

void Deployment::on_delivered(std::uint64_t tag, const FabricTime& time) {
  requests_[tag].charge(time);
  on_crossed(requests_[tag]);
}

void Deployment::on_crossed(RoutedRequest& request) {
  request.transit.crossing = Transit::Crossing::none;
  if (request.routing.stage != Routing::Stage::outbound) {
    entry_.enqueue(request);
    return;
  }
  const bool overtaken = request.first_token_causes.total() > now() - request.arrival;
  if (request.shape.output_tokens == 1 || overtaken) request.first_token_causes = request.causes;
  leave(request, {});
}

void Deployment::leave(RoutedRequest& request, const Ending& ending) {
  request.let_go_of_source();
  if (gateway_.watches())
    gateway_.on_left(gateway_view_of(request, true), ending.outcome == Outcome::completed, load(true));
  deferred_.review_soon();
  end(request, ending);
}

void Deployment::end(RoutedRequest& request, const Ending& ending) {
  ensure(request.causes.total() == now() - request.arrival, "a request's times by cause sum to its latency");
  request.transit.in_flight = false;
  context_.observer->on_ended(request, ending);
  requests_.give_back(request.transit.slot);
}

}  // namespace racksim
