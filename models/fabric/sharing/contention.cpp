#include "models/fabric/sharing/contention.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {
namespace {

/// Keeps a geometric series finite while the iteration is far from its fixed point.
constexpr double max_feedback = 0.9;

}  // namespace

void Contention::reset(double capacity, double own_weight) {
  capacity_ = capacity;
  own_weight_ = own_weight;
  steady_.clear();
  rivals_.clear();
  moments_ = {};
}

void Contention::add_rival(double weight, double limit, double presence) {
  const double mean = weight * presence;
  const double variance = mean * weight * (1 - presence);
  rivals_.push_back({mean, limit});
  moments_.mean += mean;
  moments_.variance += variance;
  moments_.third += variance * weight * (1 - 2 * presence);
  moments_.give += mean * (1 - presence);
  moments_.squares += mean * mean;
}

double Contention::level(double crowding) const {
  // Each pass sets aside the users that the last level left at their limits, so the level rises until it
  // holds.
  for (double level = 0;;) {
    double room = capacity_;
    double weight = own_weight_;
    const auto count = [&](const std::vector<Claim>& claims, double scale) {
      for (const Claim& claim : claims) {
        if (claim.limit < level) {
          room -= scale * claim.weight * claim.limit;
        } else {
          weight += scale * claim.weight;
        }
      }
    };
    count(steady_, 1);
    count(rivals_, crowding);
    if (!(room / weight > level)) return level;
    level = room / weight;
  }
}

Delay Contention::delay(double alone_level) const {
  const double met = mean_delay(alone_level, 1);
  if (!(moments_.squares > 0)) return {met};
  const double typical = moments_.squares / moments_.mean;
  const double share_left = std::max(0.0, 1 - typical / moments_.mean);
  const double relief = (met - mean_delay(alone_level, share_left)) / typical;
  // With one away, the bursts of the rest are shorter too, so fewer of them are there, and so on.
  const double feedback = relief * moments_.give * share_left / (1 + met);
  return {met, typical, relief / (1 - std::min(feedback, max_feedback))};
}

double Contention::mean_delay(double alone_level, double share_of_rivals) const {
  const auto delay_at = [&](double crowding) { return std::max(0.0, alone_level / level(crowding) - 1); };
  const double variance = moments_.variance * share_of_rivals;
  if (!(variance > 0)) return delay_at(share_of_rivals);

  // On a link wider than one burst needs, the mean crowd may delay nothing while a larger one does. So
  // average over two crowds that match the first three moments, which is exact for one rival.
  const double lean = moments_.third / (2 * moments_.variance);
  const double spread = std::sqrt(lean * lean + variance);
  const double chance_of_larger = (spread - lean) / (2 * spread);
  const double smaller = std::max(0.0, share_of_rivals + (lean - spread) / moments_.mean);
  const double larger = share_of_rivals + (lean + spread) / moments_.mean;
  return (1 - chance_of_larger) * delay_at(smaller) + chance_of_larger * delay_at(larger);
}

}  // namespace racksim
