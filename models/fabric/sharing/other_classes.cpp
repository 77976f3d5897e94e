#include "models/fabric/sharing/other_classes.hpp"

#include <algorithm>

#include "models/fabric/sharing/fair_share.hpp"

namespace racksim {
namespace {

/// The work doubles with each, so further classes count at their averages. Hardware has eight classes.
constexpr std::size_t most_visitors = 7;

}  // namespace

void OtherClasses::reset(double capacity, ClassId own, double own_peak) {
  capacity_ = capacity;
  own_ = own;
  own_peak_ = own_peak;
  steady_.assign(split_.classes(), 0);
  rivals_.assign(split_.classes(), {});
}

void OtherClasses::add_rival(ClassId traffic_class, double peak, double presence, double average) {
  Rivals& rivals = rivals_[traffic_class];
  rivals.absence *= 1 - presence;
  rivals.mean_peak += peak * presence;
  rivals.average += average;
}

Delay OtherClasses::delay(Contention& own_class, double alone_level) {
  find_visitors();
  steady_[own_] = unlimited;
  wants_ = steady_;
  own_class.set_capacity(own_capacity());
  Delay delay = own_class.delay(alone_level);
  if (visitors_.empty()) return delay;

  const auto higher = static_cast<std::size_t>(std::ranges::count_if(visitors_, [&](const Visitor& other) {
    return split_.priority(other.traffic_class) > split_.priority(own_);
  }));
  const double met = 1 / mean_speed(own_class, alone_level, visitors_.size()) - 1;
  if (higher < visitors_.size()) delay.yielded = met - (1 / mean_speed(own_class, alone_level, higher) - 1);
  delay.relief *= (1 + met) / (1 + delay.met);
  delay.met = met;
  return delay;
}

void OtherClasses::find_visitors() {
  visitors_.clear();
  for (const ClassId other : split_.by_priority()) {
    if (!(rivals_[other].absence < 1)) continue;
    if (visitors_.size() < most_visitors) {
      visitors_.push_back(visitor(other));
    } else {
      steady_[other] += rivals_[other].average;
    }
  }
}

OtherClasses::Visitor OtherClasses::visitor(ClassId traffic_class) {
  const Rivals& rivals = rivals_[traffic_class];
  wants_ = steady_;
  for (ClassId other = 0; other < split_.classes(); ++other) {
    if (split_.priority(other) > split_.priority(traffic_class)) wants_[other] += rivals_[other].average;
  }
  const double want = wants_[traffic_class] += rivals.mean_peak / (1 - rivals.absence);
  const auto rate_of_bursts = [&] {
    return std::max(0.0, split_.share(capacity_, wants_, traffic_class) - steady_[traffic_class]);
  };
  const double undisturbed = rate_of_bursts();
  if (undisturbed <= rivals.average) return {traffic_class, want, 1};
  wants_[own_] += own_peak_;
  const double presence = rivals.average / undisturbed;
  return {traffic_class, want, presence / (presence + (1 - presence) * rate_of_bursts() / undisturbed)};
}

double OtherClasses::mean_speed(Contention& own_class, double alone_level, std::size_t count) {
  double speed = 0;
  for (std::size_t present = 0; present < std::size_t{1} << count; ++present) {
    wants_ = steady_;
    double chance = 1;
    for (std::size_t index = 0; index < count; ++index) {
      const Visitor& other = visitors_[index];
      const bool is_there = ((present >> index) & 1U) != 0;
      if (is_there) wants_[other.traffic_class] = other.want;
      chance *= is_there ? other.chance : 1 - other.chance;
    }
    own_class.set_capacity(own_capacity());
    speed += chance / (1 + own_class.delay(alone_level).met);
  }
  return speed;
}

double OtherClasses::own_capacity() const {
  return std::max(split_.share(capacity_, wants_, own_), starved_share * capacity_);
}

}  // namespace racksim
