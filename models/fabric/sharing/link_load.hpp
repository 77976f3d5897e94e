// What is on a link now, transfers and standing demands together, and what it leaves for a newcomer. Demands
// count at their average rates.
#pragma once

#include <vector>

#include "models/fabric/sharing/contention.hpp"
#include "models/fabric/sharing/demands.hpp"
#include "models/fabric/sharing/shared_links.hpp"

namespace racksim {

class LinkLoad {
 public:
  LinkLoad(const SharedLinks& links, const Demands& demands) : links_{links}, demands_{demands} {}

  /// If not, its load is zero.
  [[nodiscard]] bool in_use(LinkId link) const { return links_.solver.any_on(link) || demands_.any_on(link); }
  [[nodiscard]] Bandwidth of_class(LinkId link, ClassId traffic_class) const;
  [[nodiscard]] Bandwidth total(LinkId link) const;

  /// The rate of a new flow of the class, as far as this one of its stripes decides. Zero if it would starve.
  Bandwidth newcomer_share(const Term& stripe, ClassId traffic_class);

 private:
  double class_capacity(LinkId link, ClassId traffic_class);

  const SharedLinks& links_;
  const Demands& demands_;
  Contention contention_;
  std::vector<double> wants_;
};

}  // namespace racksim
