#include "models/device/power/thermal.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {
namespace {

constexpr double power_step = 0.92;
constexpr int most_power_steps = 50;
constexpr int most_refresh_doublings = 2;
constexpr double degrees_between_doublings = 10;

double approach(double from, double goal, double left) { return goal + (from - goal) * left; }

}  // namespace

ThermalModel::ThermalModel(const ThermalSpec& spec, double idle_w, bool settled)
    : spec_{&spec}, idle_w_{idle_w}, learning_{settled}, start_rise_{spec.cooler.resistance * idle_w} {}

void ThermalModel::advance(double span_s, Draw mean, double cooling) {
  if (learning_) learn_start(span_s, mean, cooling);
  if (span_s != decay_.span_s || cooling != decay_.cooling) {
    decay_ = {span_s,
              cooling,
              spec_->cooler.resistance / cooling,
              std::exp(-span_s * cooling / spec_->cooler.time_s),
              std::exp(-span_s / spec_->die.time_s),
              std::exp(-span_s / spec_->hbm.time_s)};
  }
  const double cooler_goal = decay_.cooler_resistance * (idle_w_ + mean.total_w());
  cooler_rise_ = approach(cooler_rise_, cooler_goal, decay_.cooler);
  // Flushed to zero, since arithmetic on denormal numbers is slow.
  constexpr double negligible = 1e-30;
  start_left_ = start_left_ > negligible ? start_left_ * decay_.cooler : 0;
  die_rise_ = approach(die_rise_, spec_->die.resistance * mean.die_w + negligible, decay_.die);
  hbm_rise_ = approach(hbm_rise_, spec_->hbm.resistance * mean.hbm_w + negligible, decay_.hbm);
}

// The load is not known beforehand, but the stages are linear, so the start can be revised as it shows
// itself.
void ThermalModel::learn_start(double span_s, Draw mean, double cooling) {
  if (learnt_s_ == 0) first_cooling_ = cooling;
  learnt_s_ += span_s;
  learning_ = learnt_s_ < spec_->cooler.time_s;
  learnt_joules_ = learnt_joules_ + mean * span_s;
  const Draw usual = learnt_joules_ * (1 / learnt_s_);
  const double resistance = spec_->cooler.resistance / first_cooling_;
  // A device that this load would overheat would have settled at its limit.
  const double at_limit = std::min(spec_->die_limit_c - spec_->die.resistance * usual.die_w,
                                   spec_->hbm_limit_c - spec_->hbm.resistance * usual.hbm_w) -
                          spec_->coolant_c;
  start_rise_ = std::max(spec_->cooler.resistance * idle_w_,
                         std::min(resistance * (idle_w_ + usual.total_w()), at_limit));
}

Temperatures ThermalModel::temperatures() const {
  const double cooler_c = spec_->coolant_c + cooler_rise_ + start_rise_ * start_left_;
  return {cooler_c + die_rise_, cooler_c + hbm_rise_};
}

bool ThermalGovernor::react(const ThermalSpec& spec, Temperatures now, int looks) {
  const double excess = std::max(now.die_c - spec.die_limit_c, now.hbm_c - spec.hbm_limit_c);
  const ThermalGovernor before = *this;
  if (excess > 0) power_steps_ = std::min(most_power_steps, power_steps_ + looks);
  if (excess < -spec.hysteresis_c) power_steps_ = std::max(0, power_steps_ - looks);

  const auto threshold = [&](int doublings) {
    return spec.refresh_above_c + degrees_between_doublings * (doublings - 1);
  };
  while (refresh_doublings_ < most_refresh_doublings && now.hbm_c > threshold(refresh_doublings_ + 1))
    ++refresh_doublings_;
  while (refresh_doublings_ > 0 && now.hbm_c < threshold(refresh_doublings_) - spec.hysteresis_c)
    --refresh_doublings_;
  return power_steps_ != before.power_steps_ || refresh_doublings_ != before.refresh_doublings_;
}

double ThermalGovernor::power_share() const { return std::pow(power_step, power_steps_); }

double ThermalGovernor::bandwidth_share(const ThermalSpec& spec) const {
  return (1 - std::ldexp(spec.refresh_share, refresh_doublings_)) / (1 - spec.refresh_share);
}

}  // namespace racksim
