#include "models/workload/arrivals.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "sim/core/draws.hpp"

namespace racksim {
namespace {

Distribution gaps_of(const RenewalArrivals& spec) {
  // A gap that overflowed would be drawn again for ever.
  constexpr double longest_mean_s = 1e300;
  const double mean_s = std::min(1 / spec.rate, longest_mean_s);
  return spec.cv == 1 ? Distribution::exponential(mean_s) : Distribution::gamma(mean_s, spec.cv);
}

class Renewal final : public ArrivalProcess {
 public:
  Renewal(const RenewalArrivals& spec, RandomStream stream) : gap_{gaps_of(spec)}, gaps_{gap_, stream} {}

  std::optional<Arrival> next() override {
    last_ = last_.after_seconds(gaps_.next());
    return Arrival{last_};
  }

 private:
  Distribution gap_;
  Draws gaps_;
  Instant last_;
};

class Constant final : public ArrivalProcess {
 public:
  explicit Constant(double rate) : rate_{rate} {}
  std::optional<Arrival> next() override { return Arrival{Instant::from_seconds(real(sent_++) / rate_)}; }

 private:
  double rate_;
  std::int64_t sent_ = 0;
};

/// Poisson arrivals over consecutive spans, each with its own rate.
class PiecewisePoisson : public ArrivalProcess {
 public:
  explicit PiecewisePoisson(RandomStream stream) : stream_{stream} {}

  std::optional<Arrival> next() final {
    while (true) {
      // Poisson arrivals have no memory, so a draw that overshoots the span is simply dropped.
      const Instant at =
          span_.rate > 0 ? last_.after_seconds(stream_.exponential() / span_.rate) : Instant::never();
      if (at < span_.end) return Arrival{last_ = at};
      if (span_.end == Instant::never()) return span_.rate > 0 ? std::optional{Arrival{at}} : std::nullopt;
      last_ = span_.end;
      span_ = span_from(last_, stream_);
    }
  }

 protected:
  struct Span {
    double rate = 0;
    Instant end;
  };
  virtual Span span_from(Instant start, RandomStream& stream) = 0;

 private:
  RandomStream stream_;
  Instant last_;
  Span span_;
};

class Bursty final : public PiecewisePoisson {
 public:
  Bursty(const BurstyArrivals& spec, RandomStream stream) : PiecewisePoisson{stream}, spec_{spec} {}

 protected:
  Span span_from(Instant start, RandomStream& stream) override {
    calm_ = !calm_;
    return {calm_ ? spec_.rate : spec_.burst_rate,
            start.after_seconds(stream.exponential() * (calm_ ? spec_.calm_for : spec_.burst_for))};
  }

 private:
  BurstyArrivals spec_;
  bool calm_ = false;
};

class Scheduled final : public PiecewisePoisson {
 public:
  Scheduled(ScheduledArrivals spec, RandomStream stream) : PiecewisePoisson{stream}, spec_{std::move(spec)} {}

 protected:
  Span span_from(Instant start, RandomStream& /*stream*/) override {
    while (start_of(coming_) <= start) ++coming_;
    Span span{coming_ == 0 ? 0 : spec_.steps[(coming_ - 1) % spec_.steps.size()].rate, start_of(coming_)};
    for (const ScheduledArrivals::Burst& burst : spec_.bursts) {
      const Instant from = Instant::from_seconds(burst.at);
      const Instant to = Instant::from_seconds(burst.at + burst.length);
      if (from <= start && start < to) span.rate *= burst.factor;
      if (start < to) span.end = std::min(span.end, start < from ? from : to);
    }
    return span;
  }

 private:
  [[nodiscard]] Instant start_of(std::size_t step) const {
    const std::size_t round = step / spec_.steps.size();
    if (round > 0 && spec_.period == 0) return Instant::never();
    return Instant::from_seconds(real(round) * spec_.period + spec_.steps[step % spec_.steps.size()].at);
  }

  ScheduledArrivals spec_;
  std::size_t coming_ = 0;
};

class Batch final : public ArrivalProcess {
 public:
  Batch(std::int64_t count, double span_s) : count_{count}, gap_s_{span_s / real(count)} {}
  std::optional<Arrival> next() override {
    if (sent_ == count_) return std::nullopt;
    return Arrival{Instant::from_seconds(gap_s_ * real(sent_++))};
  }

 private:
  std::int64_t count_;
  double gap_s_;
  std::int64_t sent_ = 0;
};

double span_s(const TraceArrivals& spec) { return spec.trace->seconds_between(spec.first, spec.last - 1); }

class Replay final : public ArrivalProcess {
 public:
  explicit Replay(TraceArrivals spec) : spec_{std::move(spec)}, row_{spec_.first} {}

  std::optional<Arrival> next() override {
    if (row_ == spec_.last) {
      if (++pass_ >= spec_.repeat) return std::nullopt;
      pass_start_ = pass_start_.after_seconds(pass_s(spec_));
      row_ = spec_.first;
    }
    const double offset_s = spec_.trace->seconds_between(spec_.first, row_);
    const TraceRow& row = spec_.trace->rows[row_++];
    const Duration offset = row.at - spec_.trace->rows[spec_.first].at;
    // At its own speed a trace keeps its exact ticks.
    const bool exact = spec_.speedup == 1 && pass_ == 0;
    return Arrival{exact ? Instant{} + offset * spec_.trace->time_scale
                         : pass_start_.after_seconds(offset_s / spec_.speedup),
                   &row};
  }

 private:
  TraceArrivals spec_;
  std::size_t row_;
  std::int64_t pass_ = 0;
  Instant pass_start_;
};

/// The cycle with time running backward, and without its bursts, which come only once.
ScheduledArrivals reversed(const ScheduledArrivals& cycle) {
  ScheduledArrivals backward{.period = cycle.period};
  double end = cycle.period;
  for (auto step = cycle.steps.rbegin(); step != cycle.steps.rend(); ++step)
    backward.steps.push_back({cycle.period - std::exchange(end, step->at), step->rate});
  return backward;
}

struct Maker {
  using Made = std::unique_ptr<ArrivalProcess>;
  RandomStream stream;

  Made operator()(const RenewalArrivals& spec) const { return std::make_unique<Renewal>(spec, stream); }
  Made operator()(const ConstantArrivals& spec) const { return std::make_unique<Constant>(spec.rate); }
  Made operator()(const BurstyArrivals& spec) const { return std::make_unique<Bursty>(spec, stream); }
  Made operator()(const ScheduledArrivals& spec) const { return std::make_unique<Scheduled>(spec, stream); }
  Made operator()(const AllAtOnce& /*spec*/) const { return std::make_unique<Batch>(INT64_MAX, 0); }
  Made operator()(const TraceArrivals& spec) const { return std::make_unique<Replay>(spec); }
  Made operator()(const ClosedLoop& spec) const { return std::make_unique<Batch>(spec.clients, spec.ramp_s); }
};

}  // namespace

ScheduledArrivals daily_curve(double peak, double trough, double peak_at, double day) {
  constexpr int steps = 288;
  ScheduledArrivals curve{.period = day};
  for (int step = 0; step < steps; ++step) {
    const double phase = 2 * std::numbers::pi * ((step + 0.5) / steps - peak_at / day);
    curve.steps.push_back({day * step / steps, std::lerp(trough, peak, (1 + std::cos(phase)) / 2)});
  }
  return curve;
}

double pass_s(const TraceArrivals& spec) {
  const auto rows = real(spec.last - spec.first);
  return std::max(spec.period_s, rows > 1 ? span_s(spec) * rows / (rows - 1) / spec.speedup : 0);
}

std::unique_ptr<ArrivalProcess> make_arrivals(const ArrivalSpec& spec, RandomStream stream) {
  return std::visit(Maker{stream}, spec);
}

std::vector<Instant> lead_in_arrivals(const ArrivalSpec& spec, RandomStream stream, Instant zero) {
  std::vector<Instant> times;
  const auto* schedule = std::get_if<ScheduledArrivals>(&spec);
  const std::optional<ArrivalSpec> leading =
      schedule != nullptr && schedule->period > 0 ? reversed(*schedule) : leading_process(spec);
  if (!leading) return times;
  const std::unique_ptr<ArrivalProcess> backward = make_arrivals(*leading, stream);
  for (auto arrival = backward->next(); arrival && arrival->at <= zero; arrival = backward->next()) {
    if (arrival->at > Instant{}) times.push_back(Instant{} + (zero - arrival->at));
  }
  return times;
}

std::optional<ArrivalSpec> leading_process(const ArrivalSpec& spec) {
  if (is_steady(spec)) return spec;
  const auto* schedule = std::get_if<ScheduledArrivals>(&spec);
  if (schedule == nullptr || schedule->steps.front().at > 0 || schedule->steps.front().rate == 0)
    return std::nullopt;
  return RenewalArrivals{schedule->steps.front().rate};
}

bool runs_out(const ArrivalSpec& spec) {
  const auto* schedule = std::get_if<ScheduledArrivals>(&spec);
  return std::holds_alternative<TraceArrivals>(spec) ||
         (schedule != nullptr && schedule->period == 0 && schedule->steps.back().rate == 0);
}

std::optional<double> mean_rate(const ArrivalSpec& spec) {
  if (const auto* renewal = std::get_if<RenewalArrivals>(&spec)) return renewal->rate;
  if (const auto* constant = std::get_if<ConstantArrivals>(&spec)) return constant->rate;
  if (const auto* bursty = std::get_if<BurstyArrivals>(&spec)) {
    return (bursty->rate * bursty->calm_for + bursty->burst_rate * bursty->burst_for) /
           (bursty->calm_for + bursty->burst_for);
  }
  if (const auto* replay = std::get_if<TraceArrivals>(&spec); replay != nullptr && replay->period_s > 0)
    return real(replay->last - replay->first) / pass_s(*replay);
  if (const auto* replay = std::get_if<TraceArrivals>(&spec); replay != nullptr && span_s(*replay) > 0)
    return real(replay->last - replay->first - 1) * replay->speedup / span_s(*replay);
  return std::nullopt;
}

bool is_steady(const ArrivalSpec& spec) {
  return !std::holds_alternative<TraceArrivals>(spec) && !std::holds_alternative<ScheduledArrivals>(spec) &&
         !std::holds_alternative<AllAtOnce>(spec);
}

}  // namespace racksim
