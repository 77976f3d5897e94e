#include "models/device/power/power_meter.hpp"

#include <algorithm>

#include "sim/core/error.hpp"

namespace racksim {
namespace {

const PowerSpec& power_of(const DeviceSpec& device) {
  if (!device.power) report_bug("only a device with power figures is metered");
  return *device.power;
}

}  // namespace

PowerMeter::PowerMeter(const DeviceSpec& device, bool settled)
    : power_{&power_of(device)}, limits_{&device.thermal}, thermal_{device.thermal, power_->idle_w, settled} {
  choose_clocks();
}

void PowerMeter::advance(Instant now, const Activity& work) {
  if (now == at_) return;
  const double span_s = (now - at_).seconds();
  at_ = now;
  // A step whose pace changes revises its progress, in either direction. The meter follows no faster than the
  // device can work, so no span beats a cap and no work is lost.
  double compute_s = std::max(0.0, work.compute_s - totals_.work.compute_s);
  double memory_s = std::max(0.0, work.memory_s - totals_.work.memory_s);
  if (const double needed_s = compute_s * compute_stretch_ + memory_s * memory_stretch_; needed_s > span_s) {
    compute_s *= span_s / needed_s;
    memory_s *= span_s / needed_s;
  }
  const double hidden_s =
      std::clamp(work.hidden_arithmetic_s - totals_.work.hidden_arithmetic_s, 0.0, memory_s);
  Draw joules = point_.compute.at_full_speed * compute_s + point_.memory.at_full_speed * memory_s;
  joules.die_w += std::max(0.0, point_.compute.watts() - point_.memory.watts()) * hidden_s * memory_stretch_;
  thermal_.advance(span_s, joules * (1 / span_s), cooling_);
  totals_.joules += power_->idle_w * span_s + joules.total_w();
  totals_.clock_s += throttle_.compute * span_s;
  if (throttle_ != Throttle{}) totals_.throttled_s += work.busy_s - totals_.work.busy_s;
  totals_.work = {work.busy_s, totals_.work.compute_s + compute_s, totals_.work.memory_s + memory_s,
                  totals_.work.hidden_arithmetic_s + hidden_s};
}

bool PowerMeter::govern(int looks) {
  if (!governor_.react(*limits_, temperatures(), looks)) return false;
  choose_clocks();
  return true;
}

void PowerMeter::set_caps(double cap_w, double rack_share) {
  cap_w_ = cap_w;
  rack_share_ = rack_share;
  choose_clocks();
}

void PowerMeter::choose_clocks() {
  const double withheld_w =
      (1 - std::min(rack_share_, governor_.power_share())) * (power_->limit_w - power_->idle_w);
  point_ = operating_point(*power_, std::min(cap_w_, power_->limit_w - withheld_w));
  throttle_ = {point_.compute.speed, std::min(point_.memory.speed, governor_.bandwidth_share(*limits_))};
  compute_stretch_ = 1 / throttle_.compute;
  memory_stretch_ = 1 / throttle_.memory;
}

}  // namespace racksim
