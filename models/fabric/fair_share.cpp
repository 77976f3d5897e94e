#include "models/fabric/fair_share.hpp"

#include <algorithm>
#include <cmath>

#include "sim/core/error.hpp"

namespace racksim {
namespace {

/// Levels this close differ only by rounding, which is not worth passing on.
constexpr double rounding = 1e-13;
/// Levels this close may be a tie, so neither counts as below the other.
constexpr double tie = 1e-9;

constexpr auto higher = [](const auto& a, const auto& b) { return a.level > b.level; };

}  // namespace

ConstraintId FairShare::add_constraint(double capacity) {
  constraints_.push_back({.capacity = capacity});
  return static_cast<ConstraintId>(constraints_.size() - 1);
}

void FairShare::set_capacity(ConstraintId constraint, double capacity) {
  constraints_[constraint].capacity = capacity;
  changed_.push_back(constraint);
  level_ = 0;
}

VariableId FairShare::add(std::span<const Term> terms, double weight, double cap, std::uint32_t owner) {
  if (unused_.empty()) {
    unused_.push_back(static_cast<VariableId>(variables_.size()));
    variables_.emplace_back();
  }
  const VariableId id = unused_.back();
  unused_.pop_back();
  Variable& variable = variables_[id];
  variable.weight = weight;
  variable.cap_level = cap / weight;
  variable.owner = owner;
  attach(id, terms);
  return id;
}

void FairShare::remove(VariableId variable) {
  detach(variable);
  unused_.push_back(variable);
}

void FairShare::set_cap(VariableId variable, double cap) {
  variables_[variable].cap_level = cap / variables_[variable].weight;
  mark_unsolved(variables_[variable]);
}

void FairShare::set_terms(VariableId variable, std::span<const Term> terms) {
  detach(variable);
  attach(variable, terms);
}

void FairShare::attach(VariableId id, std::span<const Term> terms) {
  ensure(!terms.empty(), "a variable has a constraint");
  Variable& variable = variables_[id];
  for (const Term& term : terms) {
    std::vector<Member>& members = constraints_[term.constraint].members;
    const double weight = term.coefficient * variable.weight;
    members.push_back({id, static_cast<std::uint32_t>(variable.places.size()), weight});
    variable.places.push_back({term.constraint, static_cast<std::uint32_t>(members.size() - 1), weight});
  }
  mark_unsolved(variable);
}

void FairShare::detach(VariableId id) {
  Variable& variable = variables_[id];
  for (const Place& place : variable.places) {
    std::vector<Member>& members = constraints_[place.constraint].members;
    const Member last = members[place.member] = members.back();
    variables_[last.variable].places[last.term].member = place.member;
    members.pop_back();
    changed_.push_back(place.constraint);
  }
  variable.places.clear();
  level_ = std::min(level_, variable.level);
}

void FairShare::mark_unsolved(Variable& variable) {
  variable.bottleneck = unsolved;
  for (const Place& place : variable.places) changed_.push_back(place.constraint);
  level_ = 0;
}

void FairShare::solve() {
  ++solves_;
  moved_.clear();
  opened_.clear();
  surveyed_ = 0;
  for (const ConstraintId constraint : changed_) open(constraint);
  changed_.clear();
  survey_opened();
  while (!stops_.empty()) {
    const Stop stop = pop_stop();
    if (stop.is_constraint) {
      reach_constraint(stop);
    } else {
      reach_variable(stop);
    }
  }
  level_ = unlimited;
}

void FairShare::open(ConstraintId id) {
  if (constraints_[id].opened_in == solves_) return;
  constraints_[id].opened_in = solves_;
  opened_.push_back(id);
}

void FairShare::survey_opened() {
  while (surveyed_ < opened_.size()) survey(opened_[surveyed_++]);
  // Only now, because many are released by a later survey.
  for (const VariableId id : newly_held_) {
    if (variables_[id].state == State::held) push_stop({variables_[id].level, id, false});
  }
  newly_held_.clear();
}

void FairShare::survey(ConstraintId id) {
  Constraint& constraint = constraints_[id];
  const double final_below = level_ * (1 - tie);
  double room = constraint.capacity;
  double unfixed_weight = 0;
  std::uint32_t unfixed = 0;
  for (const Member& member : constraint.members) {
    Variable& variable = variables_[member.variable];
    const bool met = variable.met_in == solves_;
    if (met ? variable.state == State::fixed : variable.level < final_below) {
      room -= member.weight * variable.level;
      continue;
    }
    unfixed_weight += member.weight;
    ++unfixed;
    if (met && variable.state == State::rising) continue;
    variable.met_in = solves_;
    if (variable.bottleneck == id || variable.bottleneck == unsolved) {
      release(member.variable);
    } else if (!met) {
      variable.state = State::held;
      newly_held_.push_back(member.variable);
    }
  }
  constraint.room = room;
  constraint.unfixed_weight = unfixed_weight;
  constraint.unfixed = unfixed;
  if (unfixed > 0) push_stop({room / unfixed_weight, id, true});
}

void FairShare::release(VariableId id) {
  Variable& variable = variables_[id];
  variable.state = State::rising;
  for (const Place& place : variable.places) open(place.constraint);
  if (variable.cap_level < unlimited) push_stop({variable.cap_level, id, false});
}

void FairShare::reach_constraint(const Stop& stop) {
  const Constraint& constraint = constraints_[stop.id];
  if (constraint.unfixed == 0) return;
  // Members that stopped elsewhere have left it more room. That is cheaper to notice here than as they stop.
  const double full_at = constraint.room / constraint.unfixed_weight;
  if (full_at > stop.level) {
    push_stop({full_at, stop.id, true});
    return;
  }
  level_ = std::max(level_, stop.level);
  for (const Member& member : constraint.members) {
    const Variable& variable = variables_[member.variable];
    if (variable.met_in == solves_ && variable.state != State::fixed) fix(member.variable, level_, stop.id);
  }
  survey_opened();
}

void FairShare::reach_variable(const Stop& stop) {
  const Variable& variable = variables_[stop.id];
  if (variable.state == State::held) {
    fix(stop.id, variable.level, variable.bottleneck);
  } else if (variable.state == State::rising && stop.level == variable.cap_level) {
    fix(stop.id, variable.cap_level, at_cap);
  }
}

void FairShare::fix(VariableId id, double level, ConstraintId bottleneck) {
  Variable& variable = variables_[id];
  const bool moves = variable.bottleneck == unsolved || std::abs(level - variable.level) > rounding * level;
  if (moves) {
    variable.level = level;
    moved_.push_back(id);
  }
  variable.bottleneck = bottleneck;
  variable.state = State::fixed;
  for (const Place& place : variable.places) {
    Constraint& constraint = constraints_[place.constraint];
    if (constraint.opened_in == solves_) {
      constraint.room -= place.weight * variable.level;
      constraint.unfixed_weight -= place.weight;
      --constraint.unfixed;
    } else if (moves) {
      open(place.constraint);
    }
  }
}

void FairShare::push_stop(const Stop& stop) {
  stops_.push_back(stop);
  std::ranges::push_heap(stops_, higher);
}

FairShare::Stop FairShare::pop_stop() {
  std::ranges::pop_heap(stops_, higher);
  const Stop stop = stops_.back();
  stops_.pop_back();
  return stop;
}

double FairShare::level_beyond(VariableId variable, ConstraintId constraint) const {
  const Variable& known = variables_[variable];
  if (known.bottleneck != constraint && known.bottleneck != unsolved) return known.level;
  double alone = known.cap_level;
  for (const Place& place : known.places) {
    alone = std::min(alone, constraints_[place.constraint].capacity / place.weight);
  }
  return alone;
}

void FairShare::audit() const {
  if (!solved()) return;
  // By way of each constraint's first member, so that the many idle links of a large system cost nothing.
  for (const Variable& variable : variables_) {
    for (const Place& place : variable.places) {
      if (place.member != 0) continue;
      const Constraint& constraint = constraints_[place.constraint];
      double load = 0;
      for (const Member& member : constraint.members)
        load += member.weight * variables_[member.variable].level;
      ensure(load <= constraint.capacity * (1 + tie), "no link carries more than its capacity");
    }
  }
}

}  // namespace racksim
