#include "models/fabric/sharing/class_split.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "sim/core/error.hpp"

namespace racksim {

ClassSplit::ClassSplit(std::span<const TrafficClass> classes)
    : classes_{classes}, by_priority_(classes.size()) {
  double reserved = 0;
  for (const TrafficClass& each : classes) {
    ensure(each.weight > 0 && each.reserve >= 0, "a class has a positive weight and no negative reserve");
    reserved += each.reserve;
  }
  ensure(!classes.empty() && reserved <= 1 + 1e-9, "there are classes, and their reserves fit a link");
  std::iota(by_priority_.begin(), by_priority_.end(), ClassId{0});
  std::ranges::stable_sort(by_priority_, std::greater{}, [this](ClassId id) { return priority(id); });
}

double ClassSplit::share(double capacity, std::span<const double> wants, ClassId own) const {
  const auto reserved = [&](ClassId id) { return std::min(wants[id], classes_[id].reserve * capacity); };
  double left = capacity;
  for (ClassId id = 0; id < classes(); ++id) left -= priority(id) > priority(own) ? wants[id] : reserved(id);
  if (!(left > 0)) return reserved(own);

  // Each pass sets aside the peers that the last level satisfied, so the level rises until it holds.
  for (double level = 0;;) {
    double room = left;
    double weight = classes_[own].weight;
    for (ClassId id = 0; id < classes(); ++id) {
      if (id == own || priority(id) != priority(own)) continue;
      if (const double more = wants[id] - reserved(id); more <= level * classes_[id].weight) {
        room -= more;
      } else {
        weight += classes_[id].weight;
      }
    }
    if (!(room / weight > level)) return std::min(wants[own], reserved(own) + level * classes_[own].weight);
    level = room / weight;
  }
}

}  // namespace racksim
