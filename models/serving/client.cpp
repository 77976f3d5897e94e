#include "models/serving/client.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace racksim {

Client::Client(const ClientSpec& spec, const SourceSpec& source, std::uint64_t seed, EventQueue& events,
               Deployment& deployment, Conclude conclude)
    : spec_{&spec},
      source_{&source},
      events_{&events},
      deployment_{&deployment},
      conclude_{std::move(conclude)},
      jitter_{seed, "workloads." + source.name + ".jitter"},
      service_times_{seed, "workloads." + source.name + ".retried_service_time"},
      calls_{[this](std::uint32_t call) { on_timer(call); }} {}

void Client::send(const Ticket& ticket, const RequestShape& shape) {
  retries_saved_ = std::min(most_retries_saved, retries_saved_ + spec_->budget.value_or(0));
  const std::uint32_t call = calls_.take();
  calls_[call] = {ticket, shape, events_->now()};
  calls_[call].ticket.call = call;
  start_try(call);
}

void Client::on_attempt_ended(const Request& attempt, const Ending& ending) {
  const std::uint32_t index = attempt.ticket.call;
  Call& call = calls_[index];
  auto* const ended = std::ranges::find(call.attempts, attempt.ticket.attempt, &Attempt::serial);
  if (ended == call.attempts.end()) return;
  *ended = {};
  if (call.state == Call::State::answered) return;
  const bool other_under_way = std::ranges::any_of(call.attempts, &Attempt::serial);
  if (ending.outcome != Outcome::completed) {
    if (!other_under_way) retry_or_conclude(index, attempt, ending);
    return;
  }
  conclude(call, attempt, ending);
  if (other_under_way) {
    // The loser is cancelled from an event of its own, since a replica is in the middle of a step here.
    call.state = Call::State::answered;
    events_->schedule(calls_.timer(index), events_->now(), Phase::arrival);
  } else {
    events_->cancel(calls_.timer(index));
    calls_.give_back(index);
  }
}

void Client::on_timer(std::uint32_t call) {
  Call& each = calls_[call];
  if (each.state == Call::State::answered) {
    abandon(each, spec_->cancel_hedge);
    calls_.give_back(call);
  } else if (each.state == Call::State::backing_off) {
    start_try(call);
  } else if (events_->now() < each.gives_up) {
    events_->schedule(calls_.timer(call), each.gives_up, Phase::arrival);
    send_attempt(call, 1);
  } else {
    abandon(each, spec_->cancel_on_timeout);
    retry_or_conclude(call, {.ticket = each.ticket, .shape = each.shape, .arrival = events_->now()},
                      {Outcome::timed_out, "timeout"});
  }
}

void Client::start_try(std::uint32_t call) {
  Call& each = calls_[call];
  const Instant now = events_->now();
  each.state = Call::State::trying;
  ++each.tries;
  each.gives_up = spec_->timeout ? now + *spec_->timeout : Instant::never();
  events_->schedule(
      calls_.timer(call),
      std::min(each.gives_up, spec_->hedge_after ? now + *spec_->hedge_after : Instant::never()),
      Phase::arrival);
  send_attempt(call, 0);
}

void Client::send_attempt(std::uint32_t call, std::size_t which) {
  Call& each = calls_[call];
  if (each.sent++ > 0) each.shape.service_s = source_->service_time.draw(service_times_);
  Attempt& attempt = each.attempts.at(which);
  each.ticket.avoid = which == 0 ? Request::no_replica : deployment_->replica_of(each.attempts[0].slot);
  attempt.serial = each.ticket.attempt = ++serial_;
  attempt.slot = deployment_->submit(each.ticket, each.shape);
}

void Client::abandon(Call& call, bool cancels) {
  // One at a time, since cancelling one attempt can end the other.
  call.state = Call::State::answered;
  for (Attempt& attempt : call.attempts) {
    if (const Attempt given_up = std::exchange(attempt, {}); given_up.serial != 0 && cancels)
      deployment_->cancel(given_up.slot);
  }
}

void Client::retry_or_conclude(std::uint32_t call, const Request& last, const Ending& ending) {
  Call& each = calls_[call];
  if (each.tries < spec_->attempts && (!spec_->budget || retries_saved_ >= 1)) {
    if (spec_->budget) retries_saved_ -= 1;
    each.state = Call::State::backing_off;
    events_->schedule(calls_.timer(call), events_->now() + backoff(each.tries), Phase::arrival);
    return;
  }
  conclude(each, last, ending);
  events_->cancel(calls_.timer(call));
  calls_.give_back(call);
}

void Client::conclude(const Call& call, Request last, const Ending& ending) {
  const Duration earlier = last.arrival - call.arrival;
  last.causes.add(Cause::retry, earlier);
  last.first_token_causes.add(Cause::retry, earlier);
  if (last.prefill_causes) last.prefill_causes->add(Cause::retry, earlier);
  last.arrival = call.arrival;
  last.attempts = call.sent;
  conclude_(last, ending);
}

Duration Client::backoff(std::int32_t tries) {
  const double grown_s = spec_->backoff.seconds() * std::pow(spec_->multiplier, tries - 1);
  const double capped_s = spec_->max_backoff ? std::min(grown_s, spec_->max_backoff->seconds()) : grown_s;
  return Duration::from_seconds(capped_s * (1 - spec_->jitter * jitter_.uniform()));
}

}  // namespace racksim
