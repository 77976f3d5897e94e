#include "models/traffic/training_job.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

TrainingJob::TrainingJob(const TrafficSpec& spec, LoadSetting setting)
    : spec_{&spec},
      training_{&std::get<Training>(spec.pattern)},
      setting_{std::move(setting)},
      stages_{Collective::plan(*setting_.fabric, *setting_.topology, training_->collective,
                               training_->devices, {training_->skew})
                  .stages(training_->bytes)},
      compute_times_{setting_.seed, "traffic." + spec.name + ".compute"},
      clock_{{setting_.topology, setting_.events, setting_.fabric, setting_.speeds, training_->devices},
             {},
             *this} {
  clock_.dispatch_at(spec.start);
}

bool TrainingJob::has_plans() const {
  const bool paused = std::ranges::any_of(training_->devices,
                                          [&](NodeId device) { return setting_.speeds->of(device) == 0; });
  return !done() && (between_stages_.pending() || (clock_.awake() && !paused));
}

std::vector<FlowRecord> TrainingJob::undelivered() const {
  if (!in_step_) return {};
  const NodePair ends{training_->devices.front(), training_->devices.back()};
  return {{steps_, ends, training_->bytes, step_start_, Instant::never()}};
}

double TrainingJob::progress() const {
  const double by_steps = training_->steps ? real(steps_) / real(*training_->steps) : 0;
  return std::clamp(setting_.events->now().seconds() / spec_->end.seconds(), by_steps, 1.0);
}

void TrainingJob::on_dispatch() {
  if (in_step_ || stopped_ || setting_.events->now() >= spec_->end || steps_ == training_->steps) return;
  in_step_ = true;
  step_start_ = setting_.events->now();
  const double compute_s = training_->compute.draw(compute_times_);
  overlapped_s_ = compute_s * training_->overlap;
  compute_for(compute_s - overlapped_s_);
}

void TrainingJob::on_steps(const StepRun& /*step_run*/) {
  if (parts_left_ > 0) {
    end_part();
    return;
  }
  parts_left_ = overlapped_s_ > 0 ? 2 : 1;
  if (overlapped_s_ > 0) compute_for(overlapped_s_);
  next_stage_ = 0;
  start_stage();
}

void TrainingJob::compute_for(double seconds) {
  StepCost cost;
  cost.fixed.compute += std::max(Duration::from_ticks(1), Duration::from_seconds(seconds));
  clock_.start(cost, {}, {}, 1);
}

void TrainingJob::start_stage() {
  if (next_stage_ == stages_.size()) {
    end_part();
    return;
  }
  const std::vector<Leg>& legs = stages_[next_stage_].legs;
  for (const Leg& leg : legs) {
    const std::uint32_t flows = leg.crowd ? 1 : setting_.fabric->adapters(leg.from, leg.to);
    legs_under_way_ += flows;
    for (std::uint32_t adapter = 0; adapter < flows; ++adapter) {
      setting_.fabric->send({leg.from, leg.to, Bytes{leg.share / flows}, std::nullopt, spec_->traffic_class,
                             adapter, leg.crowd, true},
                            *this, 0);
    }
  }
  if (legs.empty()) end_stage();
}

void TrainingJob::on_delivered(std::uint64_t /*tag*/, const FabricTime& /*time*/) {
  if (--legs_under_way_ == 0) end_stage();
}

void TrainingJob::end_stage() {
  const Duration pause = Duration::from_seconds(stages_[next_stage_++].latency_s);
  setting_.events->schedule(between_stages_, setting_.events->now() + pause, Phase::completion);
}

void TrainingJob::end_part() {
  if (--parts_left_ > 0) return;
  in_step_ = false;
  if (stopped_) return;
  const NodePair ends{training_->devices.front(), training_->devices.back()};
  setting_.on_finished({steps_++, ends, training_->bytes, step_start_, setting_.events->now()});
  clock_.dispatch_at(setting_.events->now());
}

}  // namespace racksim
