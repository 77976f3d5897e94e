#include "models/workload/request_source.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace racksim {
namespace {

constexpr std::int64_t most_requests_in_a_tick = 2'000'000;
constexpr std::int64_t most_refusals_in_a_tick = 1000;

RandomStream stream_for(const SourceSpec& spec, std::uint64_t seed, const char* quantity) {
  return {seed, "workloads." + spec.name + "." + quantity};
}

/// A time that the arrivals are all but sure to outlast; zero where only the run can tell.
double least_span_s(const SourceSpec& source) {
  if (const auto* replay = std::get_if<TraceArrivals>(&source.arrivals);
      replay != nullptr && !source.requests) {
    return replay->trace->seconds_between(replay->first, replay->last - 1) * real(replay->repeat) /
           replay->speedup;
  }
  if (!source.requests || source.has_sessions()) return 0;
  const auto gaps = real(*source.requests - 1);
  if (const auto* constant = std::get_if<ConstantArrivals>(&source.arrivals)) return gaps / constant->rate;
  constexpr double deviations = 6;
  const auto* renewal = std::get_if<RenewalArrivals>(&source.arrivals);
  return renewal != nullptr ? (gaps - deviations * renewal->cv * std::sqrt(gaps)) / renewal->rate : 0;
}

/// The requests that come whatever happens in the run.
std::int64_t sure_requests(const SourceSpec& source) {
  const bool is_endless = std::holds_alternative<RenewalArrivals>(source.arrivals) ||
                          std::holds_alternative<ConstantArrivals>(source.arrivals);
  return is_endless && source.stop == Instant::never() && !source.has_sessions() ? source.requests.value_or(0)
                                                                                 : 0;
}

[[noreturn]] void refuse_long_run(const SourceSpec& spec) {
  throw LayoutError{spec.origin,
                    "its requests would go on past 100 days of simulated time; raise the rate or send fewer"};
}

/// Whether the arrivals alone pass the limit on one instant. The run finds the rest.
bool arrives_in_one_crowd(const SourceSpec& source, Instant zero) {
  const std::int64_t requests = source.requests.value_or(INT64_MAX);
  if (requests <= most_requests_in_a_tick) return false;
  if (std::holds_alternative<AllAtOnce>(source.arrivals)) return true;
  const auto* replay = std::get_if<TraceArrivals>(&source.arrivals);
  if (replay == nullptr || replay->trace->clients > 0) return false;
  if (replay->trace->seconds_between(replay->first, replay->last - 1) == 0)
    return real(replay->last - replay->first) * real(replay->repeat) > real(most_requests_in_a_tick);
  constexpr auto crowd = static_cast<std::size_t>(most_requests_in_a_tick);
  const std::size_t rows = std::min(replay->last - replay->first, static_cast<std::size_t>(requests));
  for (std::size_t row = replay->first; row + crowd < replay->first + rows; ++row) {
    if (replay->trace->rows[row].at == replay->trace->rows[row + crowd].at)
      return replay->trace->seconds_between(replay->first, row) / replay->speedup <
             (source.stop - zero).seconds();
  }
  return false;
}

[[noreturn]] void refuse_crowd(const SourceSpec& spec) {
  const bool closed = std::holds_alternative<ClosedLoop>(spec.arrivals);
  throw LayoutError{spec.origin, "over 2,000,000 requests arrive at one instant; {}",
                    closed ? "clients that are refused need a think_time"
                           : "send fewer, spread them over time, or keep the queue full with a closed_loop"};
}

}  // namespace

RequestSource::RequestSource(const SourceSpec& spec, std::uint64_t seed, EventQueue& events, Send send,
                             SessionEnded session_ended, Instant zero)
    : spec_{&spec},
      events_{&events},
      send_{std::move(send)},
      session_ended_{std::move(session_ended)},
      zero_{zero},
      stays_on_{spec.stays_on},
      waits_for_answers_{std::holds_alternative<ClosedLoop>(spec.arrivals)},
      has_sessions_{spec.has_sessions()},
      process_{make_arrivals(spec.arrivals, stream_for(spec, seed, "arrivals"))},
      process_start_{spec.leads_in && waits_for_answers_ ? Instant{} : zero},
      input_bytes_{stream_for(spec, seed, "input_bytes")},
      output_bytes_{stream_for(spec, seed, "output_bytes")},
      service_time_{stream_for(spec, seed, "service_time")},
      think_time_{stream_for(spec, seed, "think_time")},
      lead_in_think_time_{stream_for(spec, seed, "lead_in.think_time")},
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
      sessions_{spec.give_up, events, *this},
      sure_to_report_{sure_requests(spec)},
      input_tokens_{spec.input_tokens, stream_for(spec, seed, "input_tokens")},
      output_tokens_{spec.output_tokens, stream_for(spec, seed, "output_tokens")} {
  if (spec.stop == Instant::never() && least_span_s(spec) > horizon_seconds) refuse_long_run(spec);
  if (arrives_in_one_crowd(spec, zero)) refuse_crowd(spec);
  if (const auto* replay = std::get_if<TraceArrivals>(&spec.arrivals)) {
    most_in_flight_ = replay->trace->clients;
    if (replay->trace->has_prefixes) hashed_replay_ = replay;
  }
  if (spec.prefix) prefixes_.emplace(*spec.prefix, seed, "workloads." + spec.name + ".prefix");
  if (spec.leads_in && !waits_for_answers_) {
    lead_in_ = lead_in_arrivals(spec.arrivals, stream_for(spec, seed, "lead_in.arrivals"), zero);
    number_ = -std::ssize(lead_in_) - 1;
  }
  plan_next();
}

void RequestSource::on_request_ended(const TurnPlace& place, const Answer& answer) {
  if (place.in_conversation()) {
    sessions_.on_answer(place, answer);
  } else {
    on_arrival_ended();
  }
}

void RequestSource::on_session_ended(const EndedSession& session) {
  session_ended_(session);
  on_arrival_ended();
}

void RequestSource::on_arrival_ended() {
  --in_flight_;
  if (most_in_flight_ > 0 && !timer_.pending()) plan_next();
  const auto* loop = std::get_if<ClosedLoop>(&spec_->arrivals);
  if (loop == nullptr || finished()) return;
  const Instant now = events_->now();
  const double pause_s = loop->think_time.draw(now < zero_ ? lead_in_think_time_ : think_time_);
  ++pauses_;
  paused_s_ += pause_s;
  Instant at = now.after_seconds(pause_s);
  // Only `requests` ends the sending of a client that is refused and never pauses.
  if (at == last_sent_ && sent_in_this_tick_ > loop->clients + most_refusals_in_a_tick) {
    if (all_reported()) return;
    at = std::max(at, zero_);
  }
  if (in_time(at)) events_->schedule(thinking_.timer(thinking_.take()), at, Phase::arrival);
}

void RequestSource::switch_off() {
  stays_on_ = false;
  if (finished()) cancel_arrivals();
}

double RequestSource::progress() const {
  const double now_s = std::max(0.0, (events_->now() - zero_).seconds());
  const auto arrived = real(std::max<std::int64_t>(0, number_));
  const double open = std::min(arrived, real(sessions_.open_count()));
  double done = spec_->stop == Instant::never() ? 0 : now_s / (spec_->stop - zero_).seconds();
  if (spec_->requests) done = std::max(done, real(reported_) / real(*spec_->requests));
  if (const auto* replay = std::get_if<TraceArrivals>(&spec_->arrivals))
    done = std::max(done, (arrived - open) / real(replay->last - replay->first) / real(replay->repeat));
  if (const auto* schedule = std::get_if<ScheduledArrivals>(&spec_->arrivals);
      schedule != nullptr && runs_out(spec_->arrivals)) {
    // Sessions outlast the schedule, so it is done only as far as they are.
    done = std::max(done,
                    std::min(1.0, now_s / schedule->steps.back().at) * (1 - open / std::max(1.0, arrived)));
  }
  return std::min(done, 1.0);
}

bool RequestSource::in_time(Instant at) const {
  if (at != Instant::never()) return stays_on_ || at < spec_->stop;
  if (spec_->stop == Instant::never() && !all_reported()) refuse_long_run(*spec_);
  return false;
}

void RequestSource::plan_next() {
  if (!lead_in_.empty()) {
    events_->schedule(timer_, lead_in_.back(), Phase::arrival);
    lead_in_.pop_back();
    return;
  }
  if (finished() || (most_in_flight_ > 0 && in_flight_ >= most_in_flight_)) return;
  const std::optional<Arrival> next = process_->next();
  if (!next) return;
  const Instant at = std::max(process_start_.after(next->at), events_->now());
  next_row_ = next->row;
  if (in_time(at)) events_->schedule(timer_, at, Phase::arrival);
}

void RequestSource::arrive(const TraceRow* row) {
  if (finished()) return;
  ++in_flight_;
  std::optional<RandomStream> lead_in;
  if (events_->now() < zero_) {
    number_ += waits_for_answers_ ? -1 : 1;
    lead_in.emplace(derived_key(root_key_, static_cast<std::uint64_t>(number_)), "lead_in");
  } else {
    number_ = std::max<std::int64_t>(0, number_) + 1;
  }
  Prefix opening;
  if (prefixes_) opening = lead_in ? prefixes_->draw(*lead_in) : prefixes_->draw();
  if (has_sessions_) {
    open_session(row, std::move(opening));
  } else {
    send_alone(row, lead_in ? lead_in_shape(row, *lead_in) : next_shape(row), std::move(opening));
  }
}

void RequestSource::send_alone(const TraceRow* row, RequestShape shape, Prefix opening) {
  if (opening) {
    shape.input_tokens += opening->back().end;
    shape.prefix = std::move(opening);
  } else if (hashed_replay_ != nullptr && row != nullptr) {
    const Trace& trace = *hashed_replay_->trace;
    shape.prefix = prefix_of_blocks(trace.blocks_of(static_cast<std::size_t>(row - trace.rows.data())),
                                    trace.block_tokens, row->input_tokens, trace_key());
  }
  shape.place.session = number_ > 0 ? number_ - 1 : number_;
  send_(shape, count_request());
}

RequestShape RequestSource::next_shape(const TraceRow* row) {
  const auto [input, output] =
      row == nullptr && !spec_->lengths
          ? std::pair{nearest_whole(input_tokens_.next()), nearest_whole(output_tokens_.next())}
          : draw_lengths(*spec_, row != nullptr ? *row : TraceRow{}, input_tokens_.stream(),
                         output_tokens_.stream());
  // In place, since copying an optional that was just written stalls the processor.
  RequestShape shape{input, output};
  if (spec_->input_bytes) shape.input_bytes.emplace(spec_->input_bytes->draw(input_bytes_));
  if (spec_->output_bytes) shape.output_bytes.emplace(spec_->output_bytes->draw(output_bytes_));
  shape.service_s = spec_->service_time.draw(service_time_);
  return shape;
}

RequestShape RequestSource::lead_in_shape(const TraceRow* row, RandomStream& own) const {
  const auto [input, output] = draw_lengths(*spec_, row != nullptr ? *row : TraceRow{}, own, own);
  return {input, output, draw_bytes(spec_->input_bytes, own), draw_bytes(spec_->output_bytes, own),
          spec_->service_time.draw(own)};
}

bool RequestSource::count_request() {
  const Instant now = events_->now();
  sent_in_this_tick_ = std::exchange(last_sent_, now) == now ? sent_in_this_tick_ + 1 : 1;
  if (sent_in_this_tick_ > most_requests_in_a_tick) refuse_crowd(*spec_);
  if (now < zero_ || all_reported()) return false;
  ++reported_;
  return true;
}

std::uint64_t RequestSource::trace_key() const {
  if (hashed_replay_ == nullptr) return 0;
  const std::uint64_t pass =
      static_cast<std::uint64_t>(number_ - 1) / (hashed_replay_->last - hashed_replay_->first);
  return derived_key(root_key_, pass);
}

void RequestSource::open_session(const TraceRow* row, Prefix opening) {
  const std::uint64_t key = derived_key(~root_key_, static_cast<std::uint64_t>(number_));
  Agent agent{*spec_, key, std::move(opening), row, trace_key()};
  // Clients that began whole sessions together would stay in step, with contexts of one length.
  const bool partial =
      waits_for_answers_ && number_ < 0 && -number_ <= std::get<ClosedLoop>(spec_->arrivals).clients;
  if (partial) agent.cut_short();
  sessions_.open(number_ > 0 ? number_ - 1 : number_, std::move(agent), {key, "temper"}, partial);
}

void RequestSource::send(const RequestShape& shape, bool reported) {
  send_(shape, reported);
  if (finished()) cancel_arrivals();
}

// Arrivals that will never be sent must not keep the clock running.
void RequestSource::cancel_arrivals() {
  events_->cancel(timer_);
  sessions_.cut_waiting();
}

}  // namespace racksim
