#include "sim/run/load_meter.hpp"

#include <algorithm>
#include <cmath>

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

/// The most requests that it has in flight; 0 for an open loop.
std::int64_t clients_of(const ArrivalSpec& arrivals) {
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
  over_ = ended_ == arrivals_ || (!brief_ && !has_backlog(target_->load(false).running));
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
  if (arrivals_over_ && (overloaded_ || !brief_) && !samples_.back().backlog) over_ = true;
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
    const auto add_to = [&](SaturatedRate& rate) {
      rate.completions += static_cast<double>(samples_[i].completed - from.completed);
      rate.span_s += (samples_[i].at - from.at).seconds();
    };
    add_to(all);
    if (from.ended >= from.running) add_to(turned_over);
  }
  const SaturatedRate& piloted = lead_in_->saturated;
  const bool like_the_pilot = stationary_ && completed_ == arrivals_;
  if (like_the_pilot && piloted.completions > turned_over.completions) return piloted;
  return turned_over.completions >= all.completions / 2 ? turned_over : SaturatedRate{};
}

double LoadMeter::arrival_span_s(double think_s) const {
  const auto arrivals = static_cast<double>(arrivals_);
  // By Little's law, which holds however a closed loop's clients bunch together.
  const auto clients = static_cast<double>(clients_of(source_->arrivals));
  const double cycles_s = clients > 0 ? (latency_s_ + arrivals * think_s) / clients : 0;
  if (std::holds_alternative<ClosedLoop>(source_->arrivals)) return cycles_s;
  // From an empty start, few conversations have come to their later turns.
  if (const std::optional<double> rate = mean_rate(source_->arrivals);
      rate && source_->conversation && lead_in_->stability == Stability::overloaded)
    return arrivals / (*rate * turns_per_arrival(*source_));
  if (stopped_by_clock_ && !runs_out(source_->arrivals)) return (source_->stop - start_).seconds();
  // The last arrival is followed by a gap like the others.
  return std::max(cycles_s,
                  arrivals_ > 1 ? (last_arrival_ - start_).seconds() * arrivals / (arrivals - 1) : 0);
}

Rates LoadMeter::rates(double think_s) const {
  if (arrivals_ == 0) return {};
  const double span_s = arrival_span_s(think_s);
  const std::optional<double> offered = rate_of(static_cast<double>(arrivals_), span_s);
  if (overloaded_) {
    const SaturatedRate saturated = saturated_rate();
    if (saturated.span_s > 0 && completed_ > 0) {
      const double backlog_s = static_cast<double>(completed_) * saturated.span_s / saturated.completions;
      return {offered, std::max(span_s, std::isinf(backlog_s) ? 0 : backlog_s)};
    }
  }
  const bool settled = lead_in_->leads_in && !overloaded_;
  if (span_s == 0 || (brief_ && !settled)) return {offered, std::max(span_s, (last_end_ - start_).seconds())};
  if ((settled && stationary_) || std::holds_alternative<ClosedLoop>(source_->arrivals))
    return {offered, span_s};
  return {offered, std::max(span_s, (last_start_ - start_).seconds())};
}

Rates LoadMeter::whole_rates(Instant end) const {
  return {rate_of(static_cast<double>(arrivals_ - 1), (last_arrival_ - first_arrival_).seconds()),
          (end - scenario_->warmup_end).seconds()};
}

}  // namespace racksim
