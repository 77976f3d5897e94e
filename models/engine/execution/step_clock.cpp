#include "models/engine/execution/step_clock.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/device/memory_tier.hpp"
#include "sim/core/error.hpp"

namespace racksim {
namespace {

/// Of so many steps, each of which is one growth longer than the one before.
constexpr std::int64_t growths_in(std::int64_t steps) { return (steps * (steps - 1)) >> 1U; }

}  // namespace

StepClock::StepClock(Site site, const Channels& channels, StepListener& listener)
    : site_{std::move(site)},
      listener_{&listener},
      rank_{site_.devices.front()},
      prefetches_{site_.topology->nodes.size() > replicas_in_a_cache * site_.devices.size()} {
  for (const NodeId device : site_.devices) site_.speeds->watch(device, *this);
  if (site_.host) site_.speeds->watch(*site_.host, *this);
  ensure(channels.size() <= most_channels, "a step has few channels");
  for (const std::vector<Leg>& legs : channels)
    channels_.push_back({site_.fabric->add_demand(legs, *this, site_.traffic_class)});
}

void StepClock::dispatch_at(Instant at) { site_.events->schedule_ranked(timer_, at, Phase::dispatch, rank_); }

void StepClock::start(const StepCost& cost, const ContextSize& context, const ContextSize& growth,
                      std::int64_t steps) {
  Work fixed = cost.fixed;
  Work work = cost.at(context);
  slack_ = {};
  if (!cost.hides_overlaps(work)) {
    const OverlapWaits waits = cost.waits(work);
    waits.add_to(fixed);
    waits.add_to(work);
    slack_ = waits.slack;
    steps = 1;
  }
  site_.speeds->note_work(*this, site_.devices);
  // Only a change of the batch counts, not the slow growth of its context, so that the fabric hears the same
  // whether steps run one at a time or in runs.
  const bool load_changes = fixed != fixed_ || !has_load_;
  fixed_ = fixed;
  per_token_ = cost.per_token;
  hidden_in_step_ = cost.hidden_arithmetic;
  context_ = context;
  steps_left_ = steps;
  step_start_ = site_.events->now();
  step_work_ = work;
  step_length_ = work.total();
  step_delay_ = {};
  step_growth_ = {};
  if (steps > 1) {
    context_growth_ = growth;
    work_growth_ = cost.per_token.of(growth);
    step_growth_ = work_growth_.compute + work_growth_.memory;
  }
  clear_pace();
  if (take_bursts(cost, load_changes) || nodes_are_slow_ || stopped_) {
    set_pace();
    if (stopped_ || blocked_) steps_left_ = 1;
    step_delay_ = delay_at(context);
    step_length_ += step_delay_.total();
    if (steps > 1) step_growth_ += delay_reading(context_growth_).total();
  }
  arm_for_end();
}

void StepClock::catch_up() {
  if (steps_left_ < 2) return;
  const std::int64_t ended = steps_ended_by(site_.events->now() - step_start_);
  if (ended > 0) report(ended);
}

void StepClock::cut_short() {
  catch_up();
  end_after(1);
}

void StepClock::end_after(std::int64_t steps) {
  if (steps_left_ <= steps) return;
  steps_left_ = steps;
  arm_for_end();
}

void StepClock::abandon() {
  cut_short();
  if (running()) busy_ += site_.events->now() - step_start_;
  steps_left_ = 0;
  paused_since_.reset();
  site_.events->cancel(timer_);
  withdraw_load();
}

inline Work StepClock::work_of(std::int64_t steps) const {
  const KernelTicks grown = work_growth_ * growths_in(steps);
  return {step_work_.host * steps, step_work_.compute * steps + grown.compute,
          step_work_.memory * steps + grown.memory, step_work_.fabric * steps};
}

Activity StepClock::activity() const {
  if (!running())
    return {busy_.quick_seconds(), compute_.quick_seconds(), memory_.quick_seconds(),
            hidden_arithmetic_.quick_seconds()};
  KernelTicks done{compute_, memory_};
  KernelTicks current{step_work_.compute, step_work_.memory};
  Duration hidden = hidden_arithmetic_;
  Duration into_step = elapsed();
  Duration length = step_length_;
  if (const std::int64_t ended = steps_ended_by(into_step); ended > 0) {
    const Work work = work_of(ended);
    done = done + KernelTicks{work.compute, work.memory};
    current = current + work_growth_ * ended;
    hidden += hidden_in_step_ * ended;
    into_step -= length_of(ended);
    length += step_growth_ * ended;
  }
  const double share = real(into_step.ticks()) / real(length.ticks());
  return {busy_time().quick_seconds(), done.compute.quick_seconds() + share * current.compute.quick_seconds(),
          done.memory.quick_seconds() + share * current.memory.quick_seconds(),
          hidden.quick_seconds() + share * hidden_in_step_.quick_seconds()};
}

Duration StepClock::busy_time() const {
  return running() ? busy_ + (site_.events->now() - step_start_) : busy_;
}

void StepClock::prefetch(int stage) const {
  if (stage == 0) {
    prefetch_bytes(channels_.data(), channels_.size() * sizeof(Channel));
  } else if (stage == 1) {
    for (const Channel& channel : channels_) site_.fabric->prefetch(channel.demand);
  }
}

void StepClock::on_timer() {
  if (!running()) {
    dispatch();
    return;
  }
  report(steps_left_);
  if (running()) return;
  // Whatever else happens in this tick may bring work, so the next step is chosen after it.
  if (site_.events->next_time() == site_.events->now()) {
    dispatch_at(site_.events->now());
  } else {
    dispatch();
  }
}

void StepClock::dispatch() {
  listener_->on_dispatch();
  if (!running()) withdraw_load();
}

void StepClock::withdraw_load() {
  if (!std::exchange(has_load_, false)) return;
  for (const Channel& channel : channels_) site_.fabric->set_load(channel.demand, 0, 0);
}

void StepClock::report(std::int64_t steps) {
  StepRun step_run{steps,        {step_work_, step_delay_},      step_length_,
                   step_growth_, step_start_ + length_of(steps), steps < steps_left_};
  Work& work = step_run.time.work;
  if (steps > 1) {
    work = work_of(steps);
    if (slowing_)
      step_run.time.delay = step_delay_ * steps + delay_reading(context_growth_) * growths_in(steps);
  }
  for (const Channel& channel : channels_)
    site_.fabric->record_bursts(channel.demand, channel.burst.moving_s * real(steps));
  busy_ += step_run.end - step_start_;
  compute_ += work.compute;
  memory_ += work.memory;
  hidden_arithmetic_ += hidden_in_step_ * steps;
  if (site_.speeds->step_log != nullptr) [[unlikely]]
    site_.speeds->step_log->add(site_.devices, step_run);
  step_start_ = step_run.end;
  steps_left_ -= steps;
  if (step_run.more) {
    context_ = context_.after(context_growth_, steps);
    step_work_ = step_work_ + Work{.compute = work_growth_.compute, .memory = work_growth_.memory} * steps;
    step_delay_ = delay_at(context_);
    step_length_ += step_growth_ * steps;
  }
  listener_->on_steps(step_run);
}

inline bool StepClock::take_bursts(const StepCost& cost, bool load_changes) {
  has_load_ = true;
  Fabric& fabric = *site_.fabric;
  const double length_s = step_length_.quick_seconds();
  const Burst* next = cost.bursts.data();
  bool may_slow = false;
  for (auto& [demand, burst] : channels_) {
    burst = *next++;
    const double other_s = std::max(0.0, length_s - burst.moving_s);
    if (load_changes ? fabric.set_load(demand, burst.moving_s, other_s, burst.crossings)
                     : fabric.may_slow(demand))
      may_slow = may_slow || burst != Burst{};
  }
  return may_slow;
}

void StepClock::set_pace() {
  if (nodes_are_slow_) slow_by_nodes();
  for (const auto& [demand, burst] : channels_) {
    if (site_.fabric->may_slow(demand) && burst != Burst{})
      slow_by_fabric(burst, site_.fabric->slowdown(demand));
  }
  if (slowing_) slowing_->fixed.congestion -= std::min(slowing_->fixed.congestion, slack_);
}

void StepClock::slow_by_nodes() {
  const auto added_to = [this](const KernelTicks& kernels) {
    const Duration throttled =
        kernels.compute.scaled(1 / throttle_.compute - 1) + kernels.memory.scaled(1 / throttle_.memory - 1);
    return StepDelay{.throttle = throttled.scaled(1 + device_stretch_),
                     .fault = (kernels.compute + kernels.memory).scaled(device_stretch_)};
  };
  const auto& [full, windowed, selected] = per_token_;
  slowing_ = {added_to({fixed_.compute, fixed_.memory}),
              {added_to(full), added_to(windowed), added_to(selected)}};
  slowing_->fixed.fault += fixed_.host.scaled(host_stretch_);
}

void StepClock::slow_by_fabric(const Burst& burst, const Slowdown& slowdown) {
  if (slowdown.blocked) {
    blocked_ = blocked_ || burst.moving_s > 0;
    return;
  }
  if (!slowing_) slowing_ = Slowing{};
  slowing_->fixed.fault +=
      Duration::from_seconds(burst.moving_s * slowdown.fault + burst.crossings * slowdown.detour_s);
  slowing_->fixed.congestion +=
      Duration::from_seconds(burst.moving_s * slowdown.congestion + burst.crossings * slowdown.queueing_s +
                             burst.loading_s * (loaded_latency_factor(slowdown.others_load) - 1));
}

double StepClock::unrecorded_burst_s(DemandId demand) const {
  if (!running()) return 0;
  const std::int64_t ended = steps_ended_by(elapsed());
  const double steps = static_cast<double>(ended) + (elapsed() - length_of(ended)).seconds() /
                                                        (step_length_ + step_growth_ * ended).seconds();
  return std::ranges::find(channels_, demand, &Channel::demand)->burst.moving_s * steps;
}

void StepClock::repace() {
  if (!running()) return;
  cut_short();
  if (paused_since_) {
    const Duration pause = site_.events->now() - *std::exchange(paused_since_, std::nullopt);
    step_delay_.fault += pause;
    step_length_ += pause;
  }
  const StepDelay before = delay_at(context_);
  clear_pace();
  set_pace();
  const StepDelay after = delay_at(context_);
  const Duration left = step_start_ + step_length_ - site_.events->now();
  const double share_left =
      static_cast<double>(left.ticks()) / static_cast<double>((step_work_.total() + before.total()).ticks());
  for (const auto cause : {&StepDelay::fault, &StepDelay::congestion, &StepDelay::throttle}) {
    const Duration change = after.*cause - before.*cause;
    const Duration added =
        Duration::from_ticks(std::llround(static_cast<double>(change.ticks()) * share_left));
    // Rounding must neither make a cause negative nor end the step in the past.
    const Duration room = step_start_ + step_length_ - site_.events->now();
    const Duration allowed = std::max(added, Duration{} - std::min(step_delay_.*cause, room));
    step_delay_.*cause += allowed;
    step_length_ += allowed;
  }
  arm_for_end();
}

void StepClock::arm_for_end() {
  if (stopped_ || blocked_) [[unlikely]] {
    paused_since_ = site_.events->now();
    site_.events->cancel(timer_);
    return;
  }
  site_.events->schedule_ranked(timer_, step_start_ + length_of(steps_left_), Phase::step_end, rank_);
}

inline Duration StepClock::length_of(std::int64_t steps) const {
  if (steps == 1) return step_length_;
  return step_length_ * steps + step_growth_ * growths_in(steps);
}

// A step that ends exactly now is left to its own event, which keeps the order of the tick's phases.
std::int64_t StepClock::steps_ended_by(Duration span) const {
  if (steps_left_ == 1) return 0;
  // Steps never shrink, and mostly their growth adds up to less than one, so leaving it out comes close.
  std::int64_t steps =
      std::min(steps_left_ - 1, span.ticks() / std::max<std::int64_t>(1, step_length_.ticks()));
  if (step_growth_ * growths_in(steps) > step_length_) {
    constexpr double rounding = 1e-6;  // Of the root, which must not come out low.
    const auto time = static_cast<double>(span.ticks());
    const auto growth = static_cast<double>(step_growth_.ticks());
    const double linear = static_cast<double>(step_length_.ticks()) - growth / 2;
    const double root = 2 * time / (linear + std::sqrt(linear * linear + 2 * growth * time));
    steps = static_cast<std::int64_t>(std::min(real(steps_left_ - 1), root + rounding));
  }
  while (length_of(steps) >= span && steps > 0) --steps;
  return steps;
}

void StepClock::on_speed_changed() {
  cut_short();
  double slowest = 1;
  throttle_ = {};
  for (const NodeId device : site_.devices) {
    slowest = std::min(slowest, site_.speeds->of(device));
    const Throttle own = site_.speeds->throttle(device);
    throttle_ = {std::min(throttle_.compute, own.compute), std::min(throttle_.memory, own.memory)};
  }
  const double host = site_.host ? site_.speeds->of(*site_.host) : 1;
  stopped_ = slowest == 0 || host == 0;
  if (slowest > 0) device_stretch_ = 1 / slowest - 1;
  if (host > 0) host_stretch_ = 1 / host - 1;
  nodes_are_slow_ = device_stretch_ > 0 || host_stretch_ > 0 || throttle_ != Throttle{};
  repace();
}

}  // namespace racksim
