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

}  // namespace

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
      timer_{[this] {
        this->send(next_row_);
        plan_next();
      }},
      thinking_{[this](std::uint32_t client) {
        thinking_.give_back(client);
        this->send(nullptr);
      }} {
  plan_next();
}

void RequestSource::on_request_ended() {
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
    done = std::max(
        done, sent / static_cast<double>(replay->last - replay->first) / static_cast<double>(replay->repeat));
  }
  if (runs_out(spec_->arrivals)) {
    if (const auto* schedule = std::get_if<ScheduledArrivals>(&spec_->arrivals)) {
      done = std::max(done, events_->now().seconds() / schedule->steps.back().at);
    }
  }
  return std::min(done, 1.0);
}

bool RequestSource::in_time(Instant at) const {
  if (at == Instant::never() && spec_->stop == Instant::never()) {
    throw LayoutError{
        spec_->origin,
        "its requests would go on past 100 days of simulated time; raise the rate or send fewer"};
  }
  return at < spec_->stop;
}

void RequestSource::plan_next() {
  if (full()) return;
  const std::optional<Arrival> next = process_->next();
  if (!next || !in_time(next->at)) return;
  next_row_ = next->row;
  events_->schedule(timer_, next->at, Phase::arrival);
}

void RequestSource::send(const TraceRow* row) {
  if (full()) return;
  ++sent_;
  sent_in_this_tick_ =
      std::exchange(last_sent_, events_->now()) == events_->now() ? sent_in_this_tick_ + 1 : 1;
  if (sent_in_this_tick_ > most_requests_in_a_tick) {
    throw LayoutError{
        spec_->origin,
        "over 2,000,000 requests arrive at one instant; clients that are refused need a think_time"};
  }
  const TraceRow traced = row != nullptr ? *row : TraceRow{};
  send_({draw_tokens(traced.input_tokens, spec_->input_tokens, input_tokens_),
         draw_tokens(traced.output_tokens, spec_->output_tokens, output_tokens_),
         draw_bytes(spec_->input_bytes, input_bytes_), draw_bytes(spec_->output_bytes, output_bytes_),
         spec_->service_time.draw(service_time_)});
}

}  // namespace racksim
