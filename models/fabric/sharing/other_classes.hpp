// What the other traffic classes on one link do to a burst. Their transfers are always there. Each class's
// standing demands come and go together, independently of other classes', and the burst's rate is its mean
// over which classes are there. So under strict priority it runs in the time that higher classes leave.
//
// A class that is there for a share p of the time, and that the burst slows s times, is there for
// p s / (1 - p + p s) of the burst. Left out: the wait for a higher burst that is under way as this one
// starts.
#pragma once

#include <vector>

#include "models/fabric/sharing/class_split.hpp"
#include "models/fabric/sharing/contention.hpp"

namespace racksim {

class OtherClasses {
 public:
  explicit OtherClasses(const ClassSplit& split) : split_{split} {}

  /// Starts again, for a burst that alone would put `own_peak` on the link. Rates are in the link's bytes.
  void reset(double capacity, ClassId own, double own_peak);
  void add_steady(ClassId traffic_class, double want) { steady_[traffic_class] += want; }
  /// A demand that wants `peak` for `presence` of the time, and moves `average`.
  void add_rival(ClassId traffic_class, double peak, double presence, double average);

  /// `own_class` holds the users of the burst's class; its capacity is set here.
  Delay delay(Contention& own_class, double alone_level);

 private:
  struct Rivals {
    double absence = 1;
    double mean_peak = 0;
    double average = 0;
  };
  struct Visitor {
    ClassId traffic_class = 0;
    double want = 0;
    double chance = 0;  ///< Of being there during the burst.
  };

  void find_visitors();
  Visitor visitor(ClassId traffic_class);
  /// The burst's rate over its rate alone, averaged over the first `count` visitors' coming and going.
  double mean_speed(Contention& own_class, double alone_level, std::size_t count);
  [[nodiscard]] double own_capacity() const;

  const ClassSplit& split_;
  double capacity_ = 0;
  ClassId own_ = 0;
  double own_peak_ = 0;
  std::vector<double> steady_;
  std::vector<Rivals> rivals_;
  std::vector<Visitor> visitors_;  ///< The highest priority first.
  std::vector<double> wants_;
};

}  // namespace racksim
