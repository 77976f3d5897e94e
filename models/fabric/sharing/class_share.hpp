// Rates on links that serve traffic classes. Each link splits its capacity between classes (see
// class_split.hpp), and each class shares its part by max-min fairness.
//
// A class's part of one link depends on what the others use there, which depends on their parts of other
// links. So the classes are solved in turn, highest priority first, each within what it could get beside the
// others' present loads, until no part moves. With one class this is the plain solver.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/fabric/sharing/class_split.hpp"
#include "models/fabric/sharing/fair_share.hpp"

namespace racksim {

/// Its callers' terms name links, numbered from 0.
class ClassShare {
 public:
  ClassShare(std::span<const TrafficClass> classes, std::vector<double> capacities);

  [[nodiscard]] ClassId classes() const { return split_.classes(); }
  [[nodiscard]] const ClassSplit& split() const { return split_; }
  void set_capacity(ConstraintId link, double capacity);

  /// As in `FairShare`, with a weight of 1. Other classes must hear of every change, so beside them none is
  /// `quiet`.
  VariableId add(std::span<const Term> terms, ClassId traffic_class, double cap, std::uint32_t owner,
                 bool quiet = false);
  /// Only where there is one class.
  VariableId add_solved(std::span<const Term> terms, double rate, std::uint32_t owner);
  void remove(VariableId variable) { flows_.remove(variable); }
  void set_cap(VariableId variable, double cap) { flows_.set_cap(variable, cap); }
  void set_terms(VariableId variable, std::span<const Term> terms);
  void set_count(VariableId variable, std::span<const Term> terms, std::uint32_t count) {
    flows_.set_count(variable, terms, count);
  }
  /// Every variable's id is below it.
  [[nodiscard]] std::size_t variable_ids() const { return class_of_.size(); }
  /// Grows whenever a variable may have come onto a link.
  [[nodiscard]] std::uint64_t arrivals() const { return arrivals_; }

  void solve();
  [[nodiscard]] bool solved() const { return flows_.solved(); }
  /// The variables that the last solve may have given another rate.
  [[nodiscard]] std::span<const VariableId> moved() const {
    return classes() == 1 ? flows_.moved() : moved_.ids();
  }
  /// The links that the last solve looked at. Nothing changed on the others.
  [[nodiscard]] std::span<const ConstraintId> opened() const {
    return classes() == 1 ? flows_.opened() : opened_.ids();
  }

  /// Zero for a variable that other classes starve.
  [[nodiscard]] double rate(VariableId variable) const {
    const double rate = flows_.rate(variable);
    return rate < starved_below ? 0 : rate;
  }
  [[nodiscard]] std::uint32_t count(VariableId variable) const { return flows_.count(variable); }
  /// What each of those puts on the link, for each byte that it sends.
  [[nodiscard]] double weight_of_one(const FairShare::Member& member) const {
    return member.weight / count(member.variable);
  }
  [[nodiscard]] std::uint32_t owner(VariableId variable) const { return flows_.owner(variable); }
  [[nodiscard]] std::span<const FairShare::Member> members(ConstraintId link, ClassId traffic_class) const {
    return flows_.members(part(link, traffic_class));
  }
  /// Of every class.
  [[nodiscard]] std::vector<FairShare::Member> all_members(ConstraintId link) const;
  [[nodiscard]] bool any_on(ConstraintId link) const {
    return any_on(link, [](std::uint32_t /*owner*/) { return true; });
  }
  /// Whether it holds for the owner of any variable there.
  [[nodiscard]] bool any_on(ConstraintId link, std::predicate<std::uint32_t> auto holds) const {
    for (ClassId traffic_class = 0; traffic_class < classes(); ++traffic_class) {
      for (const FairShare::Member& member : members(link, traffic_class)) {
        if (holds(owner(member.variable))) return true;
      }
    }
    return false;
  }
  /// The bytes a second that the class's variables put on the link.
  [[nodiscard]] double load(ConstraintId link, ClassId traffic_class) const;
  /// The rate that a member could reach if the link gave it room (see `FairShare::level_beyond`).
  [[nodiscard]] double rate_beyond(VariableId variable, ConstraintId link) const {
    return flows_.level_beyond(variable, part(link, class_of_[variable]));
  }

  /// Checks, once solved, that no link is over its capacity.
  void audit() const;

 private:
  /// The solver needs positive levels, so a starved class keeps a capacity that is as good as none.
  static constexpr double trickle = 1e-100;
  static constexpr double starved_below = 1e-50;

  /// Small numbers, each once, in the order of their coming.
  class IdSet {
   public:
    void insert(std::uint32_t id);
    void clear();
    [[nodiscard]] std::span<const std::uint32_t> ids() const { return ids_; }

   private:
    std::vector<std::uint32_t> ids_;
    std::vector<bool> held_;
  };

  [[nodiscard]] ConstraintId part(ConstraintId link, ClassId traffic_class) const {
    return traffic_class * links_ + link;
  }
  std::span<const Term> parts_of(std::span<const Term> terms, ClassId traffic_class);
  void solve_flows();
  bool resize_parts(ClassId traffic_class, int round);
  double fair_part(ConstraintId link, ClassId traffic_class);

  ClassSplit split_;
  std::vector<double> capacities_;
  ConstraintId links_;
  FairShare flows_;  ///< With a constraint for each class on each link.
  std::vector<ClassId> class_of_;
  std::uint64_t arrivals_ = 0;

  std::vector<IdSet> unsettled_;  ///< For each class, the links where its part may be out of date.
  IdSet moved_;
  IdSet opened_;
  std::vector<ConstraintId> in_hand_;
  std::vector<Term> terms_;
  std::vector<double> loads_;
};

}  // namespace racksim
