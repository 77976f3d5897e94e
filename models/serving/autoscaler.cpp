#include "models/serving/autoscaler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace racksim {

Autoscaler::Autoscaler(const AutoscaleSpec& spec, std::size_t most, EventQueue& events,
                       Availability& availability, std::function<std::int64_t()> outstanding)
    : spec_{&spec},
      most_{most},
      events_{&events},
      availability_{&availability},
      outstanding_{std::move(outstanding)},
      wanted_{spec.least} {
  events.schedule(review_, Instant{} + spec.every, Phase::arrival);
}

void Autoscaler::review() {
  const Instant now = events_->now();
  const double by_load = std::ceil(real(outstanding_()) / spec_->target);
  const auto needed = static_cast<std::size_t>(std::clamp(by_load, real(spec_->least), real(most_)));
  if (needed >= wanted_ || now - last_needed_ >= spec_->cooldown) {
    last_needed_ = now;
    wanted_ = needed;
    availability_->set_wanted(wanted_);
  }
  events_->schedule(review_, now + spec_->every, Phase::arrival);
}

}  // namespace racksim
