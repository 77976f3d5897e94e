#include "models/fabric/sharing/link_load.hpp"

namespace racksim {

Bandwidth LinkLoad::of_class(LinkId link, ClassId traffic_class) const {
  return Bandwidth{links_.solver.load(link, traffic_class) + demands_.lone_load(link, traffic_class)};
}

Bandwidth LinkLoad::total(LinkId link) const {
  Bandwidth load;
  for (ClassId traffic_class = 0; traffic_class < links_.solver.classes(); ++traffic_class) {
    load += of_class(link, traffic_class);
  }
  return load;
}

Bandwidth LinkLoad::newcomer_share(const Term& stripe, ClassId traffic_class) {
  const auto& [link, fraction] = stripe;
  const double capacity = class_capacity(link, traffic_class);
  if (capacity < starved_share * links_.graph.links()[link].capacity.value) return {};
  contention_.reset(capacity, fraction);
  for (const FairShare::Member& member : links_.solver.members(link, traffic_class)) {
    contention_.add_steady(member.weight, links_.solver.rate_beyond(member.variable, link));
  }
  demands_.add_lone_users(link, traffic_class, contention_);
  return Bandwidth{contention_.level()};
}

double LinkLoad::class_capacity(LinkId link, ClassId traffic_class) {
  const ClassShare& solver = links_.solver;
  const double capacity = links_.graph.links()[link].capacity.value;
  if (solver.classes() == 1) return capacity;
  wants_.resize(solver.classes());
  for (ClassId other = 0; other < solver.classes(); ++other) {
    wants_[other] = other == traffic_class ? unlimited : of_class(link, other).value;
  }
  return solver.split().share(capacity, wants_, traffic_class);
}

}  // namespace racksim
