#include "sim/run/measuring/load_meter.hpp"

#include <algorithm>

#include "models/workload/rough_load.hpp"
#include "sim/run/loaded_rack.hpp"

namespace racksim {
namespace {

Instant load_start(const Scenario& scenario, const ArrivalSpec& arrivals) {
  const auto* schedule = std::get_if<ScheduledArrivals>(&arrivals);
  if (schedule == nullptr) return scenario.warmup_end;
  const auto first = std::ranges::find_if(schedule->steps, [](const auto& step) { return step.rate > 0; });
  const double at_s = first != schedule->steps.end() ? first->at : 0;
  return std::max(scenario.warmup_end, scenario.zero.after_seconds(at_s));
}

/// The requests that it keeps in flight or paused for; 0 for an open loop, and for sessions, which may fan
/// out.
std::int64_t clients_of(const SourceSpec& source) {
  if (source.has_sessions()) return 0;
  const ArrivalSpec& arrivals = source.arrivals;
  if (const auto* replay = std::get_if<TraceArrivals>(&arrivals)) return replay->trace->clients;
  const auto* loop = std::get_if<ClosedLoop>(&arrivals);
  return loop != nullptr ? loop->clients : 0;
}

std::optional<double> rate_of(double count, double span_s) {
  return span_s > 0 && count > 0 ? std::optional{count / span_s} : std::nullopt;
}

}  // namespace

LoadMeter::LoadMeter(const Scenario& scenario, std::size_t workload, const LeadIn::Workload& lead_in,
                     const Deployment& target, bool stationary)
    : scenario_{&scenario},
      source_{&scenario.workloads[workload].source},
      lead_in_{&lead_in},
      target_{&target},
      start_{load_start(scenario, source_->arrivals)},
      served_from_{Instant{} + (scenario.zero - Instant{}).scaled(0.5)},
      stationary_{stationary} {}

void LoadMeter::add_arrival(Instant now) {
  if (arrivals_++ == 0) first_arrival_ = now;
  last_arrival_ = now;
}

void LoadMeter::add_ending(const Request& request, const Ending& ending, Instant now) {
  last_end_ = now;
  latency_s_ += (now - request.arrival).seconds();
  if (ending.outcome == Outcome::completed) {
    ++completed_;
    last_start_ = std::max(last_start_, request.arrival + time_in_backlog(request));
  }
  if ((++ended_ & (stride_ - 1)) == 0) [[unlikely]]
    take_sample(now);
  if (arrivals_over_ && ended_ == arrivals_) over_ = true;
}

void LoadMeter::end_arrivals(Instant now, bool overloaded) {
  arrivals_over_ = true;
  stopped_by_clock_ = now >= source_->stop;
  overloaded_ = overloaded;
  brief_ = 4 * ended_ < arrivals_;
  // Requests that all came at once, or are a closed loop's, are its load until they end.
  until_last_ends_ =
      brief_ && !overloaded && (last_arrival_ == first_arrival_ || clients_of(*source_) > 0 || stationary_);
  over_ = ended_ == arrivals_ || (!until_last_ends_ && !has_backlog(target_->load(false).running)) ||
          (lead_in_->whole_cycle && !overloaded);
}

// A few requests are always on their way to a batch, or from it.
bool LoadMeter::has_backlog(std::int64_t running) const {
  constexpr std::int64_t running_for_each = 10;
  const std::int64_t waiting = static_cast<std::int64_t>(target_->in_flight()) - running;
  return waiting > 1 + running / running_for_each;
}

void LoadMeter::take_sample(Instant now) {
  constexpr std::size_t most_samples = 256;
  const std::int64_t running = target_->load(false).running;
  samples_.push_back({now, ended_, completed_, running, has_backlog(running)});
  if (arrivals_over_ && !until_last_ends_ && !samples_.back().backlog) over_ = true;
  if (samples_.size() < most_samples) return;
  for (std::size_t i = 0; i < most_samples / 2; ++i) samples_[i] = samples_[2 * i + 1];
  samples_.resize(most_samples / 2);
  stride_ *= 2;
}

SaturatedRate LoadMeter::saturated_rate() const {
  SaturatedRate all;
  SaturatedRate turned_over;  // The first batch starts together, and so ends too close together.
  for (std::size_t i = 1; i < samples_.size(); ++i) {
    const Sample& from = samples_[i - 1];
    if (!from.backlog || !samples_[i].backlog) continue;
    // What is left when sessions stop is mostly first turns, which are no fair sample.
    if (source_->has_sessions() && samples_[i].at > last_arrival_) break;
    const auto add_to = [&](SaturatedRate& rate) {
      rate.completions += real(samples_[i].completed - from.completed);
      rate.span_s += (samples_[i].at - from.at).seconds();
    };
    add_to(all);
    if (from.ended >= from.running) add_to(turned_over);
  }
  const SaturatedRate& piloted = lead_in_->saturated;
  if (turned_over.completions < all.completions / 2) turned_over = {};
  // The pilot has neither the run's timed faults nor, with its short queue, the run's timeouts.
  const bool own_is_better = turned_over.span_s > 0 && !stationary_;
  return completed_ == arrivals_ && !own_is_better && piloted.completions > turned_over.completions
             ? piloted
             : turned_over;
}

double LoadMeter::sending_span_s() const {
  if (stopped_by_clock_ && !runs_out(source_->arrivals)) return (source_->stop - start_).seconds();
  // The last arrival is followed by a gap like the others.
  return arrivals_ > 1 ? (last_arrival_ - start_).seconds() * real(arrivals_) / real(arrivals_ - 1) : 0;
}

double LoadMeter::arrival_span_s(double think_s) const {
  const auto arrivals = real(arrivals_);
  // By Little's law, which holds however a closed loop's clients bunch together.
  const auto clients = real(clients_of(*source_));
  const double cycles_s = clients > 0 ? (latency_s_ + arrivals * think_s) / clients : 0;
  if (clients > 0 && std::holds_alternative<ClosedLoop>(source_->arrivals)) return cycles_s;
  // From an empty start, few conversations have come to their later turns.
  if (const std::optional<double> rate = mean_rate(source_->arrivals);
      rate && source_->has_sessions() && lead_in_->stability == Stability::overloaded)
    return arrivals / (*rate * turns_per_arrival(*source_));
  return stopped_by_clock_ && !runs_out(source_->arrivals) ? sending_span_s()
                                                           : std::max(cycles_s, sending_span_s());
}

Rates LoadMeter::rates(double think_s, const std::function<bool(double)>& can_serve) const {
  if (arrivals_ == 0) return {};
  const double span_s = arrival_span_s(think_s);
  Rates rates{rate_of(real(arrivals_), span_s), span_s, span_s, span_s};
  const bool overloaded = overloaded_ || lead_in_->stability == Stability::overloaded;
  const bool settled = lead_in_->leads_in && !overloaded;
  if (const SaturatedRate saturated = overloaded ? saturated_rate() : SaturatedRate{};
      saturated.span_s > 0 && completed_ > 0) {
    if (saturated.completions > 0)
      rates.span_s = std::max(span_s, real(completed_) * saturated.span_s / saturated.completions);
  } else if (span_s == 0 || (brief_ && !settled && (overloaded || !can_serve(*rates.offered_per_s)))) {
    rates.span_s = std::max(span_s, (last_end_ - start_).seconds());
  } else if (!(settled && (stationary_ || lead_in_->whole_cycle)) &&
             !std::holds_alternative<ClosedLoop>(source_->arrivals)) {
    rates.span_s = std::max(span_s, (last_start_ - start_).seconds());
  }
  rates.sending_s = runs_out(source_->arrivals) ? rates.span_s : sending_span_s();
  if (!overloaded) rates.on_s = rates.span_s;
  if (settled && stationary_ && says_too_little(span_s)) rates.served = served_;
  return rates;
}

// A limit that admits requests of one length lets them in and out in waves, and a short run sees one phase.
bool LoadMeter::says_too_little(double span_s) const {
  constexpr std::int64_t fewest_requests = 20;
  constexpr double fewest_latencies = 20;
  if (served_.completed == 0) return false;
  return arrivals_ < fewest_requests ||
         (completed_ < arrivals_ && span_s * served_.completed < fewest_latencies * served_latency_s_);
}

void LoadMeter::add_served(const Request& request, bool good, Instant now) {
  ++served_.completed;
  served_.good += good ? 1 : 0;
  served_.input_tokens += real(request.shape.input_tokens);
  served_.output_tokens += real(request.shape.output_tokens);
  served_.span_s = (now - served_from_).seconds();
  served_latency_s_ += (now - request.arrival).seconds();
}

Rates LoadMeter::whole_rates(Instant end) const {
  const double span_s = (end - scenario_->warmup_end).seconds();
  return {rate_of(real(arrivals_ - 1), (last_arrival_ - first_arrival_).seconds()), span_s, span_s, span_s};
}

}  // namespace racksim
