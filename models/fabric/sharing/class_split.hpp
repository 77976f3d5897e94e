// How one link divides its capacity between traffic classes. First each class gets what it wants of its
// reserve. The rest goes by strict priority, and classes of one priority share it by weight. What a class
// does not want goes to the others.
#pragma once

#include <span>
#include <vector>

#include "models/hardware/topology.hpp"

namespace racksim {

/// The share of a link that a starved burst or message is timed at, so that its time is finite.
inline constexpr double starved_share = 1e-5;

class ClassSplit {
 public:
  /// `classes` must outlive it.
  explicit ClassSplit(std::span<const TrafficClass> classes);

  [[nodiscard]] ClassId classes() const { return static_cast<ClassId>(classes_.size()); }
  [[nodiscard]] int priority(ClassId traffic_class) const { return classes_[traffic_class].priority; }
  /// The highest first.
  [[nodiscard]] std::span<const ClassId> by_priority() const { return by_priority_; }

  /// What class `own` gets when each class wants its entry in `wants`, which may be infinite.
  [[nodiscard]] double share(double capacity, std::span<const double> wants, ClassId own) const;

 private:
  std::span<const TrafficClass> classes_;
  std::vector<ClassId> by_priority_;
};

}  // namespace racksim
