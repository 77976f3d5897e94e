#include "models/workload/request_source.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace racksim {
namespace {

constexpr std::int64_t most_requests_in_a_tick = 2'000'000;

RandomStream stream_for(const SourceSpec& spec, std::uint64_t seed, const char* quantity) {
  return {seed, "workloads." + spec.name + "." + quantity};
}

std::optional<Bytes> draw_bytes(const std::optional<Distribution>& size, RandomStream& stream) {
  return size ? std::optional{Bytes{size->draw(stream)}} : std::nullopt;
}

std::int64_t draw_tokens(std::uint32_t traced, const Distribution& length, RandomStream& stream) {
  return traced > 0 ? traced : std::llround(length.draw(stream));
}

/// A time that the arrivals are all but sure to outlast; zero where only the run can tell.
double least_span_s(const SourceSpec& source) {
  if (const auto* replay = std::get_if<TraceArrivals>(&source.arrivals);
      replay != nullptr && !source.requests) {
    return replay->trace->seconds_between(replay->first, replay->last - 1) *
           static_cast<double>(replay->repeat) / replay->speedup;
  }
  if (!source.requests || source.conversation) return 0;
  const auto gaps = static_cast<double>(*source.requests - 1);
  if (const auto* constant = std::get_if<ConstantArrivals>(&source.arrivals)) return gaps / constant->rate;
  constexpr double deviations = 6;
  const auto* renewal = std::get_if<RenewalArrivals>(&source.arrivals);
  return renewal != nullptr ? (gaps - deviations * renewal->cv * std::sqrt(gaps)) / renewal->rate : 0;
}

[[noreturn]] void refuse_long_run(const SourceSpec& spec) {
  throw LayoutError{spec.origin,
                    "its requests would go on past 100 days of simulated time; raise the rate or send fewer"};
}

struct TurnMoments {
  double mean = 1;
  double mean_earlier = 0;  ///< Of the turns before a request; long conversations hold more of the requests.
};

TurnMoments turn_moments(const SourceSpec& spec) {
  if (!spec.conversation) return {};
  constexpr int samples = 10'000;
  RandomStream stream{0, "turns"};
  double turns = 0;
  double earlier = 0;
  for (int i = 0; i < samples; ++i) {
    const double drawn = std::round(spec.conversation->turns.draw(stream));
    turns += drawn;
    earlier += drawn * (drawn - 1) / 2;
  }
  return {turns / samples, earlier / turns};
}

}  // namespace

double turns_per_arrival(const SourceSpec& spec) { return turn_moments(spec).mean; }

double mean_shared_tokens(const SourceSpec& spec) {
  const double prefix = spec.prefix ? spec.prefix->share * spec.prefix->tokens.rough_mean() : 0;
  if (!spec.conversation) return prefix;
  return prefix +
         turn_moments(spec).mean_earlier * (spec.input_tokens.rough_mean() + spec.output_tokens.rough_mean());
}

RequestSource::RequestSource(const SourceSpec& spec, std::uint64_t seed, EventQueue& events,
                             std::function<void(const Ask&)> send)
    : spec_{&spec},
      events_{&events},
      send_{std::move(send)},
      process_{make_arrivals(spec.arrivals, stream_for(spec, seed, "arrivals"))},
      input_tokens_{stream_for(spec, seed, "input_tokens")},
      output_tokens_{stream_for(spec, seed, "output_tokens")},
      input_bytes_{stream_for(spec, seed, "input_bytes")},
      output_bytes_{stream_for(spec, seed, "output_bytes")},
      service_time_{stream_for(spec, seed, "service_time")},
      think_time_{stream_for(spec, seed, "think_time")},
      turns_{stream_for(spec, seed, "conversation.turns")},
      gaps_{stream_for(spec, seed, "conversation.gap")},
      root_key_{stream_for(spec, seed, "keys").bits()},
      timer_{[this] {
        arrive(next_row_);
        // A request that was refused at once has already made way for the next.
        if (!timer_.pending()) plan_next();
      }},
      thinking_{[this](std::uint32_t client) {
        thinking_.give_back(client);
        arrive(nullptr);
      }},
      talking_{[this](std::uint32_t slot) { take_turn(slot); }} {
  if (spec.stop == Instant::never() && least_span_s(spec) > horizon_seconds) refuse_long_run(spec);
  if (const auto* replay = std::get_if<TraceArrivals>(&spec.arrivals))
    most_in_flight_ = replay->trace->clients;
  if (spec.prefix) prefixes_.emplace(*spec.prefix, seed, "workloads." + spec.name + ".prefix");
  if (const auto* replay = std::get_if<TraceArrivals>(&spec.arrivals);
      replay != nullptr && replay->trace->has_prefixes)
    hashed_replay_ = replay;
  plan_next();
}

void RequestSource::on_request_ended() {
  ++ended_;
  if (most_in_flight_ > 0 && !timer_.pending()) plan_next();
  const auto* loop = std::get_if<ClosedLoop>(&spec_->arrivals);
  if (loop == nullptr || full()) return;
  const Instant at = events_->now().after_seconds(loop->think_time.draw(think_time_));
  if (in_time(at)) events_->schedule(thinking_.timer(thinking_.take()), at, Phase::arrival);
}

double RequestSource::progress() const {
  const auto sent = static_cast<double>(sent_);
  double done = spec_->stop == Instant::never() ? 0 : events_->now().seconds() / spec_->stop.seconds();
  if (spec_->requests) done = std::max(done, sent / static_cast<double>(*spec_->requests));
  if (const auto* replay = std::get_if<TraceArrivals>(&spec_->arrivals)) {
    const double finished = static_cast<double>(arrived_) - static_cast<double>(talking_.in_use());
    done = std::max(done, finished / static_cast<double>(replay->last - replay->first) /
                              static_cast<double>(replay->repeat));
  }
  if (runs_out(spec_->arrivals)) {
    if (const auto* schedule = std::get_if<ScheduledArrivals>(&spec_->arrivals)) {
      // Conversations outlast the schedule, so it is done only as far as they are.
      const double open =
          static_cast<double>(talking_.in_use()) / std::max(1.0, static_cast<double>(arrived_));
      done = std::max(done, std::min(1.0, events_->now().seconds() / schedule->steps.back().at) * (1 - open));
    }
  }
  return std::min(done, 1.0);
}

bool RequestSource::in_time(Instant at) const {
  if (at == Instant::never() && spec_->stop == Instant::never()) refuse_long_run(*spec_);
  return at < spec_->stop;
}

void RequestSource::plan_next() {
  if (full() || (most_in_flight_ > 0 && sent_ - ended_ >= most_in_flight_)) return;
  const std::optional<Arrival> next = process_->next();
  if (!next) return;
  const Instant at = std::max(next->at, events_->now());
  next_row_ = next->row;
  if (in_time(at)) events_->schedule(timer_, at, Phase::arrival);
}

void RequestSource::arrive(const TraceRow* row) {
  if (full()) return;
  ++arrived_;
  Prefix opening = prefixes_ ? prefixes_->draw() : nullptr;
  if (spec_->conversation) {
    open_conversation(std::move(opening));
    return;
  }
  Ask ask = next_ask(row);
  if (opening) {
    ask.input_tokens += opening->back().end;
    ask.prefix = std::move(opening);
  } else if (hashed_replay_ != nullptr && row != nullptr) {
    ask.prefix = traced_prefix(*row);
  }
  send_(ask);
}

Ask RequestSource::next_ask(const TraceRow* row) {
  ++sent_;
  sent_in_this_tick_ =
      std::exchange(last_sent_, events_->now()) == events_->now() ? sent_in_this_tick_ + 1 : 1;
  if (sent_in_this_tick_ > most_requests_in_a_tick) {
    throw LayoutError{
        spec_->origin,
        "over 2,000,000 requests arrive at one instant; clients that are refused need a think_time"};
  }
  const TraceRow traced = row != nullptr ? *row : TraceRow{};
  return {draw_tokens(traced.input_tokens, spec_->input_tokens, input_tokens_),
          draw_tokens(traced.output_tokens, spec_->output_tokens, output_tokens_),
          draw_bytes(spec_->input_bytes, input_bytes_),
          draw_bytes(spec_->output_bytes, output_bytes_),
          spec_->service_time.draw(service_time_),
          nullptr};
}

Prefix RequestSource::traced_prefix(const TraceRow& row) const {
  const Trace& trace = *hashed_replay_->trace;
  // Each pass has keys of its own, or repeating a trace would invent hits that it never had.
  const std::uint64_t pass =
      static_cast<std::uint64_t>(arrived_ - 1) / (hashed_replay_->last - hashed_replay_->first);
  return prefix_of_blocks(trace.blocks_of(static_cast<std::size_t>(&row - trace.rows.data())),
                          row.input_tokens, derived_key(root_key_, pass));
}

void RequestSource::open_conversation(Prefix opening) {
  const std::uint32_t slot = talking_.take();
  talking_[slot] = {History{derived_key(root_key_, static_cast<std::uint64_t>(arrived_)), std::move(opening)},
                    std::llround(spec_->conversation->turns.draw(turns_))};
  take_turn(slot);
}

void RequestSource::take_turn(std::uint32_t slot) {
  Conversation& conversation = talking_[slot];
  Ask ask = next_ask(nullptr);
  const std::int64_t earlier_tokens = conversation.history.tokens();
  const bool goes_on = --conversation.turns_left > 0;
  if (goes_on || earlier_tokens > 0)
    ask.prefix = conversation.history.add_turn(ask.input_tokens, ask.output_tokens);
  ask.input_tokens += earlier_tokens;

  const Instant next =
      goes_on ? events_->now().after_seconds(spec_->conversation->gap.draw(gaps_)) : Instant::never();
  if (goes_on && !full() && in_time(next)) {
    events_->schedule(talking_.timer(slot), next, Phase::arrival);
  } else {
    conversation = {};
    talking_.give_back(slot);
  }
  if (full()) {
    // Arrivals that will never be sent must not keep the clock running.
    events_->cancel(timer_);
    for (std::size_t other = 0; other < talking_.size(); ++other) events_->cancel(talking_.timer(other));
  }
  send_(ask);
}

}  // namespace racksim
