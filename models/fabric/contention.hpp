// What a newcomer would get on one link. Its water level L solves
//   own weight x L + sum(weight x min(limit, L)) = capacity
// over the link's other users. Steady users are always there. Rivals come and go independently, each there
// with its presence, and a burst's time is the mean over how many of them it meets.
#pragma once

#include <vector>

namespace racksim {

class Contention {
 public:
  /// Starts again, with no other users.
  void reset(double capacity, double own_weight);
  void add_steady(double weight, double limit) { steady_.push_back({weight, limit}); }
  void add_rival(double weight, double limit, double presence);

  /// The newcomer's level, with the rivals' weight at `crowding` times its mean.
  [[nodiscard]] double level(double crowding = 1) const;

  /// The time that the others add to a burst which runs at `alone_level` without them, over its time alone.
  [[nodiscard]] double delay(double alone_level) const { return mean_delay(alone_level, 1); }
  /// The same with one typical rival away. By the arrival theorem of mean-value analysis, that is the state
  /// in which the rival's own bursts find this one.
  [[nodiscard]] double delay_with_one_away(double alone_level) const;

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
