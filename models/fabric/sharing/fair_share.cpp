#include "models/fabric/sharing/fair_share.hpp"

#include <algorithm>
#include <cmath>

#include "sim/core/error.hpp"

namespace racksim {
namespace {

/// Levels this close differ only by rounding, which is not worth passing on.
constexpr double rounding = 1e-13;

}  // namespace

inline void FairShare::set_level(VariableId id, double level) {
  variables_[id].level = level;
  rates_[id] = level * variables_[id].weight;
}

ConstraintId FairShare::add_constraint(double capacity) {
  constraints_.push_back({.capacity = capacity});
  statuses_.push_back(Status::closed);
  return static_cast<ConstraintId>(constraints_.size() - 1);
}

void FairShare::set_capacity(ConstraintId constraint, double capacity) {
  constraints_[constraint].capacity = capacity;
  changed_.push_back(constraint);
  level_ = 0;
}

VariableId FairShare::add(std::span<const Term> terms, double weight, double cap, std::uint32_t owner,
                          bool quiet) {
  if (unused_.empty()) {
    unused_.push_back(static_cast<VariableId>(variables_.size()));
    variables_.emplace_back();
    limits_.emplace_back();
    rates_.emplace_back();
    selection_.emplace_back();
  }
  const VariableId id = unused_.back();
  unused_.pop_back();
  Variable& variable = variables_[id];
  variable.weight = weight;
  variable.cap_level = cap / weight;
  variable.owner = owner;
  variable.count = 1;
  variable.quiet = quiet ? 1 : 0;
  attach(id, terms);
  return id;
}

VariableId FairShare::add_solved(std::span<const Term> terms, double level, std::uint32_t owner) {
  const std::size_t changes = changed_.size();
  const double known_up_to = level_;
  const VariableId id = add(terms, 1, unlimited, owner);
  changed_.resize(changes);
  touched_.pop_back();
  level_ = known_up_to;
  set_level(id, level);
  constraints_[terms.front().constraint].filled_at = level;
  limits_[id] = {level, terms.front().constraint};
  return id;
}

void FairShare::remove(VariableId variable) {
  detach(variable);
  // It may be in `touched_`, and must not be reported as moved.
  variables_[variable].grew = 0;
  limits_[variable] = {variables_[variable].level, at_cap};
  unused_.push_back(variable);
}

void FairShare::set_cap(VariableId variable, double cap) {
  variables_[variable].cap_level = cap / variables_[variable].weight;
  mark_changed(variable);
}

void FairShare::set_terms(VariableId variable, std::span<const Term> terms) {
  detach(variable);
  attach(variable, terms);
}

void FairShare::set_count(VariableId variable, std::span<const Term> terms, std::uint32_t count) {
  Variable& changed = variables_[variable];
  const bool grows = count > changed.count;
  const double level_at_same_load = changed.level * changed.count / count;
  changed.count = count;
  for (std::size_t index = 0; index < terms.size(); ++index) {
    const auto [constraint, member] = changed.places[index];
    constraints_[constraint].members[member].weight = terms[index].coefficient * (changed.weight * count);
    changed_.push_back(constraint);
  }
  level_ = std::min(level_, changed.level);
  if (!grows) return;
  set_rising(variable);
  set_level(variable, level_at_same_load);
  changed.grew = 1;
}

inline bool FairShare::passes_quietly(const Variable& variable, const Place& place) const {
  const Constraint& constraint = constraints_[place.constraint];
  return variable.quiet != 0 && constraint.members.size() == 1 && constraint.filled_at == unlimited &&
         constraint.members.front().weight * variable.cap_level <= constraint.capacity;
}

void FairShare::attach(VariableId id, std::span<const Term> terms) {
  ensure(!terms.empty(), "a variable has a constraint");
  Variable& variable = variables_[id];
  const double weight = variable.weight * variable.count;
  std::uint32_t index = 0;
  for (const auto [constraint, coefficient] : terms) {
    std::vector<Member>& members = constraints_[constraint].members;
    const Place place{constraint, static_cast<std::uint32_t>(members.size())};
    variable.places.push_back(place);
    members.push_back({id, index++, coefficient * weight});
    if (!passes_quietly(variable, place)) changed_.push_back(constraint);
  }
  variable.outer_constraints = {terms.front().constraint, terms.back().constraint};
  set_rising(id);
}

void FairShare::detach(VariableId id) {
  Variable& variable = variables_[id];
  for (const Place& place : variable.places) {
    if (!passes_quietly(variable, place)) changed_.push_back(place.constraint);
    std::vector<Member>& members = constraints_[place.constraint].members;
    if (place.member + 1 < members.size()) {
      const Member last = members[place.member] = members.back();
      variables_[last.variable].places[last.term].member = place.member;
    }
    members.pop_back();
  }
  variable.places.clear();
  if (!changed_.empty()) level_ = std::min(level_, variable.level);
}

void FairShare::mark_changed(VariableId id) {
  for (const Place& place : variables_[id].places) {
    if (!passes_quietly(variables_[id], place)) changed_.push_back(place.constraint);
  }
  set_rising(id);
}

void FairShare::set_rising(VariableId id) {
  set_level(id, 0);
  limits_[id] = {variables_[id].cap_level, rising};
  touched_.push_back(id);
  level_ = 0;
}

void FairShare::solve() {
  for (const ConstraintId constraint : opened_) statuses_[constraint] = Status::closed;
  opened_.clear();
  for (const ConstraintId constraint : changed_) open(constraint);
  changed_.clear();
  while (!waiting_.empty() || !stops_.empty()) {
    if (!waiting_.empty()) {
      const ConstraintId id = waiting_.back();
      waiting_.pop_back();
      if (constraints_[id].members.empty()) {
        constraints_[id].filled_at = unlimited;
        continue;
      }
      release(id);
      if (const double next = advance(id); next < unlimited) stops_.push({next, id});
      continue;
    }
    const Stop stop = stops_.lowest();
    level_ = std::max(level_, stop.level);
    if (const double next = advance(stop.constraint); next < unlimited) {
      stops_.replace_lowest({next, stop.constraint});
    } else {
      stops_.pop();
    }
  }
  commit();
  level_ = unlimited;
}

void FairShare::open_closed(ConstraintId id) {
  if (statuses_[id] == Status::closed) opened_.push_back(id);
  statuses_[id] = Status::open;
  waiting_.push_back(id);
}

inline void FairShare::open_constraints_of(VariableId id) {
  const Variable& variable = variables_[id];
  if (variable.quiet != 0) {
    for (const Place& place : variable.places) {
      if (!passes_quietly(variable, place)) open(place.constraint);
    }
    return;
  }
  open(variable.outer_constraints.front());
  for (std::size_t index = 1; index + 1 < variable.places.size(); ++index)
    open(variable.places[index].constraint);
  open(variable.outer_constraints.back());
}

// Without a branch, because these conditions are as good as random.
template <class Predicate>
std::span<const VariableId> FairShare::members_where(const Constraint& constraint, Predicate holds) {
  std::size_t count = 0;
  for (const Member& member : constraint.members) {
    selection_[count] = member.variable;
    count += static_cast<std::size_t>(holds(limits_[member.variable]));
  }
  return {selection_.data(), count};
}

void FairShare::release(ConstraintId id) {
  Constraint& constraint = constraints_[id];
  if (constraint.filled_at == unlimited) return;
  constraint.first_released = static_cast<std::uint32_t>(touched_.size());
  for (const VariableId variable :
       members_where(constraint, [id](const Limit& limit) { return limit.bottleneck == id; })) {
    limits_[variable] = {variables_[variable].cap_level, rising};
    touched_.push_back(variable);
  }
  constraint.end_released = static_cast<std::uint32_t>(touched_.size());
}

// Two members at a time and without a branch, since a solve spends most of its time here.
inline FairShare::Tally FairShare::tally(const Constraint& constraint) const {
  using Pair = double __attribute__((vector_size(2 * sizeof(double))));
  const Pair level{level_, level_};
  Pair at_limits{};
  Pair stopped_load{};
  Pair rising_weight{};
  const auto count = [&](Pair weight, Pair limit) {
    const Pair load = weight * limit;
    at_limits += load;
    stopped_load += limit < level ? load : Pair{};
    rising_weight += limit < level ? Pair{} : weight;
  };
  const std::span<const Member> members = constraint.members;
  for (std::size_t index = 1; index < members.size(); index += 2) {
    const Member& first = members[index - 1];
    const Member& second = members[index];
    count(Pair{first.weight, second.weight},
          Pair{limits_[first.variable].level, limits_[second.variable].level});
  }
  if (members.size() % 2 != 0)
    count(Pair{members.back().weight, 0}, Pair{limits_[members.back().variable].level, 0});
  return {at_limits[0] + at_limits[1], stopped_load[0] + stopped_load[1],
          rising_weight[0] + rising_weight[1]};
}

double FairShare::advance(ConstraintId id) {
  Constraint& constraint = constraints_[id];
  const auto [at_limits, stopped_load, rising_weight] = tally(constraint);
  if (at_limits <= constraint.capacity || rising_weight == 0) {
    pass_old_level(constraint);
    statuses_[id] = Status::has_room;
    return unlimited;
  }
  // No sooner than this. Members that stop on the way will leave it more room.
  const double full_at = (constraint.capacity - stopped_load) / rising_weight;
  if (full_at <= level_) {
    fill(id);
    return unlimited;
  }
  if (constraint.filled_at <= level_) pass_old_level(constraint);
  return std::min(full_at, constraint.filled_at);
}

// The variables that it used to stop go on rising, which their other constraints now have to allow for.
void FairShare::pass_old_level(Constraint& constraint) {
  if (constraint.filled_at == unlimited) return;
  constraint.filled_at = unlimited;
  for (std::uint32_t index = constraint.first_released; index < constraint.end_released; ++index) {
    if (limits_[touched_[index]].bottleneck == rising) open_constraints_of(touched_[index]);
  }
}

void FairShare::fill(ConstraintId id) {
  Constraint& constraint = constraints_[id];
  const double level = constraint.filled_at = level_;
  for (const VariableId variable :
       members_where(constraint, [level](const Limit& limit) { return limit.level >= level; })) {
    if (limits_[variable].bottleneck != rising) touched_.push_back(variable);
    limits_[variable] = {level, id};
    if (level < variables_[variable].level * (1 - rounding)) open_constraints_of(variable);
  }
}

void FairShare::commit() {
  moved_.clear();
  for (const VariableId id : touched_) {
    Limit& limit = limits_[id];
    const double level = variables_[id].level;
    if (limit.bottleneck == rising) limit.bottleneck = at_cap;
    if (variables_[id].grew != 0 || std::abs(limit.level - level) > rounding * level) {
      variables_[id].grew = 0;
      set_level(id, limit.level);
      moved_.push_back(id);
    } else {
      limit.level = level;
    }
  }
  touched_.clear();
}

double FairShare::level_beyond(VariableId variable, ConstraintId constraint) const {
  const Limit& limit = limits_[variable];
  if (limit.bottleneck != constraint && limit.bottleneck != rising) return limit.level;
  double alone = variables_[variable].cap_level;
  for (const Place& place : variables_[variable].places) {
    const Constraint& other = constraints_[place.constraint];
    alone = std::min(alone, other.capacity * variables_[variable].count / other.members[place.member].weight);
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
      ensure(load <= constraint.capacity * (1 + 1e-9), "no link carries more than its capacity");
    }
  }
}

}  // namespace racksim
