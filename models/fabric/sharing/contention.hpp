// What a newcomer would get on one link. Its water level L solves
//   own weight x L + sum(weight x min(limit, L)) = capacity
// over the link's other users. Steady users are always there. Rivals come and go independently, each there
// with its presence, and a burst's time is the mean over how many of them it meets.
#pragma once

#include <algorithm>
#include <vector>

namespace racksim {

/// The time that other traffic adds to a burst, over its time alone.
struct Delay {
  double met = 0;
  double typical_rival = 0;  ///< The mean weight (weight x presence) of a rival picked in proportion to it.
  double relief = 0;         ///< How much less the delay is for each unit of mean weight that is away.
  double yielded =
      0;  ///< The part of `met` owed to the demands of other classes that are not of higher priority.

  [[nodiscard]] double without(double mean_weight) const { return std::max(0.0, met - relief * mean_weight); }
};

class Contention {
 public:
  /// Starts again, with no other users.
  void reset(double capacity, double own_weight);
  void set_capacity(double capacity) { capacity_ = capacity; }
  void add_steady(double weight, double limit) { steady_.push_back({weight, limit}); }
  void add_rival(double weight, double limit, double presence);

  /// The newcomer's level, with the rivals' weight at `crowding` times its mean.
  [[nodiscard]] double level(double crowding = 1) const;

  /// Of a burst that runs at `alone_level` without the others.
  [[nodiscard]] Delay delay(double alone_level) const;

 private:
  struct Claim {
    double weight = 0;
    double limit = 0;
  };

  /// Of the total weight of the rivals that are there.
  struct Moments {
    double mean = 0;
    double variance = 0;
    double third = 0;    ///< About the mean.
    double give = 0;     ///< How much the mean grows with the logarithm of the bursts' length.
    double squares = 0;  ///< The sum of the squares of the rivals' mean weights.
  };

  [[nodiscard]] double mean_delay(double alone_level, double share_of_rivals) const;

  double capacity_ = 0;
  double own_weight_ = 0;
  std::vector<Claim> steady_;
  std::vector<Claim> rivals_;  ///< At their mean weights.
  Moments moments_;
};

}  // namespace racksim
