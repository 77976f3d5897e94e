#include "models/fabric/sharing/class_share.hpp"

#include <cmath>
#include <utility>

#include "sim/core/error.hpp"

namespace racksim {
namespace {

/// As shares of a link: a smaller change to a part, or a smaller part, is only rounding.
constexpr double settled = 1e-11;
constexpr double nothing_left = 1e-10;

/// Classes that hold each other back around a cycle of links can swing. So after some rounds parts move by
/// halves, and in the end they only shrink, which must stop and leaves no link overfull.
constexpr int full_step_rounds = 20;
constexpr int growing_rounds = 2000;

}  // namespace

void ClassShare::IdSet::insert(std::uint32_t id) {
  if (id >= held_.size()) held_.resize(std::size_t{id} + 1);
  if (held_[id]) return;
  held_[id] = true;
  ids_.push_back(id);
}

void ClassShare::IdSet::clear() {
  for (const std::uint32_t id : ids_) held_[id] = false;
  ids_.clear();
}

ClassShare::ClassShare(std::span<const TrafficClass> classes, std::vector<double> capacities)
    : split_{classes},
      capacities_{std::move(capacities)},
      links_{static_cast<ConstraintId>(capacities_.size())},
      unsettled_(classes.size()),
      loads_(classes.size()) {
  for (std::size_t count = 0; count < classes.size(); ++count) {
    for (const double capacity : capacities_) flows_.add_constraint(capacity);
  }
}

void ClassShare::set_capacity(ConstraintId link, double capacity) {
  capacities_[link] = capacity;
  for (ClassId traffic_class = 0; traffic_class < classes(); ++traffic_class) {
    flows_.set_capacity(part(link, traffic_class), capacity);
  }
}

VariableId ClassShare::add(std::span<const Term> terms, ClassId traffic_class, double cap,
                           std::uint32_t owner, bool quiet) {
  const VariableId variable =
      flows_.add(parts_of(terms, traffic_class), 1, cap, owner, quiet && classes() == 1);
  if (variable >= class_of_.size()) class_of_.resize(std::size_t{variable} + 1);
  class_of_[variable] = traffic_class;
  ++arrivals_;
  return variable;
}

VariableId ClassShare::add_solved(std::span<const Term> terms, double rate, std::uint32_t owner) {
  const VariableId variable = flows_.add_solved(terms, rate, owner);
  if (variable >= class_of_.size()) class_of_.resize(std::size_t{variable} + 1);
  ++arrivals_;
  return variable;
}

void ClassShare::set_terms(VariableId variable, std::span<const Term> terms) {
  flows_.set_terms(variable, parts_of(terms, class_of_[variable]));
  ++arrivals_;
}

std::span<const Term> ClassShare::parts_of(std::span<const Term> terms, ClassId traffic_class) {
  if (traffic_class == 0) return terms;
  ensure(traffic_class < classes(), "traffic is of one of the system's classes");
  terms_.assign(terms.begin(), terms.end());
  for (Term& term : terms_) term.constraint = part(term.constraint, traffic_class);
  return terms_;
}

void ClassShare::solve() {
  if (classes() == 1) {
    flows_.solve();
    return;
  }
  moved_.clear();
  opened_.clear();
  solve_flows();
  bool resized = true;
  for (int round = 0; resized; ++round) {
    resized = false;
    for (const ClassId traffic_class : split_.by_priority()) {
      if (!resize_parts(traffic_class, round)) continue;
      solve_flows();
      resized = true;
    }
  }
}

void ClassShare::solve_flows() {
  flows_.solve();
  for (const VariableId variable : flows_.moved()) moved_.insert(variable);
  for (const ConstraintId opened : flows_.opened()) {
    const ConstraintId link = opened % links_;
    opened_.insert(link);
    for (IdSet& links : unsettled_) links.insert(link);
  }
}

bool ClassShare::resize_parts(ClassId traffic_class, int round) {
  IdSet& links = unsettled_[traffic_class];
  in_hand_.assign(links.ids().begin(), links.ids().end());
  links.clear();
  bool resized = false;
  for (const ConstraintId link : in_hand_) {
    const double now = flows_.capacity(part(link, traffic_class));
    // An absent class keeps the whole link, so that its first flow on an idle link is solved only once.
    const bool absent = members(link, traffic_class).empty();
    double next = absent ? capacities_[link] : fair_part(link, traffic_class);
    const double change = std::abs(next - now) / capacities_[link];
    if (change <= settled) continue;
    if (round >= growing_rounds) {
      if (next > now) continue;
    } else if (round >= full_step_rounds && change > nothing_left) {
      next = (now + next) / 2;
    }
    flows_.set_capacity(part(link, traffic_class), next);
    resized = true;
  }
  return resized;
}

double ClassShare::fair_part(ConstraintId link, ClassId traffic_class) {
  for (ClassId other = 0; other < classes(); ++other) {
    loads_[other] = other == traffic_class ? unlimited : load(link, other);
  }
  const double share = split_.share(capacities_[link], loads_, traffic_class);
  return share > nothing_left * capacities_[link] ? share : trickle;
}

std::vector<FairShare::Member> ClassShare::all_members(ConstraintId link) const {
  std::vector<FairShare::Member> all;
  for (ClassId traffic_class = 0; traffic_class < classes(); ++traffic_class) {
    const std::span<const FairShare::Member> some = members(link, traffic_class);
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

double ClassShare::load(ConstraintId link, ClassId traffic_class) const {
  double load = 0;
  for (const FairShare::Member& member : members(link, traffic_class)) {
    load += member.weight * rate(member.variable);
  }
  return load;
}

void ClassShare::audit() const {
  flows_.audit();
  if (classes() == 1 || !solved()) return;
  for (const ConstraintId link : opened()) {
    double total = 0;
    for (ClassId traffic_class = 0; traffic_class < classes(); ++traffic_class)
      total += load(link, traffic_class);
    ensure(total <= capacities_[link] * (1 + 1e-9), "the classes on a link fit its capacity");
  }
}

}  // namespace racksim
