// Exact weighted max-min fairness. Each variable has a rate of weight x level, up to its cap, and each
// constraint holds sum(coefficient x rate) <= capacity. All levels rise together, and a variable stops when
// it reaches its cap or one of its constraints fills: that constraint is its bottleneck.
//
// A solve repeats only the part of that filling which the changes can alter. It opens the constraints that
// were changed, and others at the level where one of their variables stops earlier than before or fails to
// stop. Variables below that level keep their rates, and one whose bottleneck stays closed stops where it did
// before.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "sim/core/heap.hpp"

namespace racksim {

using ConstraintId = std::uint32_t;
using VariableId = std::uint32_t;

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

struct Term {
  ConstraintId constraint = 0;
  double coefficient = 1;
};

class FairShare {
 public:
  /// A variable, as one of its constraints sees it.
  struct Member {
    VariableId variable = 0;
    std::uint32_t term = 0;  ///< Which of the variable's.
    double weight = 1;       ///< The variable's weight and count x the coefficient.
  };

  /// Constraints are numbered from 0.
  ConstraintId add_constraint(double capacity);
  void set_capacity(ConstraintId constraint, double capacity);
  [[nodiscard]] double capacity(ConstraintId id) const { return constraints_[id].capacity; }

  /// There is at least one term, and no constraint twice. `owner` is for the caller's use. A `quiet` variable
  /// does not open the constraints that it has to itself and cannot fill.
  VariableId add(std::span<const Term> terms, double weight, double cap, std::uint32_t owner,
                 bool quiet = false);
  /// As if it had been added and solved, with a weight of 1 and no cap. Its first constraint must hold it at
  /// this level, and no other variable may have a reason to change.
  VariableId add_solved(std::span<const Term> terms, double level, std::uint32_t owner);
  /// The id may be given out again.
  void remove(VariableId variable);
  void set_cap(VariableId variable, double cap);
  void set_terms(VariableId variable, std::span<const Term> terms);
  /// It now stands for so many equal variables, each with its rate. `terms` are those that it has. Until
  /// the next solve, newcomers add no load.
  void set_count(VariableId variable, std::span<const Term> terms, std::uint32_t count);

  void solve();
  [[nodiscard]] bool solved() const { return changed_.empty() && touched_.empty(); }
  /// The variables that the last solve found new or changed, or gave another rate.
  [[nodiscard]] std::span<const VariableId> moved() const { return moved_; }
  /// The constraints that the last solve opened. Nothing changed on the others.
  [[nodiscard]] std::span<const ConstraintId> opened() const { return opened_; }

  [[nodiscard]] double rate(VariableId id) const { return rates_[id]; }
  [[nodiscard]] std::uint32_t count(VariableId id) const { return variables_[id].count; }
  [[nodiscard]] std::uint32_t owner(VariableId id) const { return variables_[id].owner; }
  [[nodiscard]] std::span<const Member> members(ConstraintId id) const { return constraints_[id].members; }
  /// How high the variable's level could go if `constraint` gave it room: its present level if something else
  /// holds it there, and otherwise the level that it would have alone.
  [[nodiscard]] double level_beyond(VariableId variable, ConstraintId constraint) const;

  /// Checks, once solved, that no constraint is over its capacity.
  void audit() const;

 private:
  /// In place of a bottleneck.
  static constexpr ConstraintId at_cap = UINT32_MAX;
  static constexpr ConstraintId rising = UINT32_MAX - 1;

  /// The part of a variable that every look at a constraint reads.
  struct Limit {
    /// Where it stops unless an open constraint fills first: its level, or its cap while it is rising.
    double level = unlimited;
    ConstraintId bottleneck = rising;
  };
  struct Place {
    ConstraintId constraint = 0;
    std::uint32_t member = 0;  ///< Which of the constraint's.
  };
  struct alignas(64) Variable {
    double level = 0;  ///< From the last solve; 0 if it has been changed since.
    double weight = 1;
    double cap_level = unlimited;
    std::uint32_t owner = 0;
    std::uint32_t count : 30 = 1;
    std::uint32_t grew : 1 = 0;  ///< Since the last solve.
    std::uint32_t quiet : 1 = 0;
    /// Those of its first and last places. Most variables have no others, and so are read from one cache
    /// line.
    std::array<ConstraintId, 2> outer_constraints{};
    std::vector<Place> places;
  };
  enum class Status : std::uint8_t {
    closed,
    open,
    has_room,  ///< Closed again in this solve, unless another of its members changes.
  };
  struct Constraint {
    std::vector<Member> members;
    double capacity = 0;
    double filled_at = unlimited;  ///< While it is open: the old level, until the filling has passed that.
    std::uint32_t first_released =
        0;  ///< A range of `touched_`: the variables that it was the bottleneck of.
    std::uint32_t end_released = 0;
  };
  /// A level before which an open constraint neither fills nor passes its old level.
  struct Stop {
    double level = 0;
    ConstraintId constraint = 0;

    [[nodiscard]] bool before(const Stop& other) const { return level < other.level; }
  };

  /// Of a constraint's members, at `level_`.
  struct Tally {
    double at_limits = 0;  ///< Their load if each reached its limit.
    double stopped_load = 0;
    double rising_weight = 0;
  };

  void attach(VariableId id, std::span<const Term> terms);
  void detach(VariableId id);
  void mark_changed(VariableId id);
  void set_rising(VariableId id);
  void set_level(VariableId id, double level);
  [[nodiscard]] bool passes_quietly(const Variable& variable, const Place& place) const;

  void open(ConstraintId id) {
    if (statuses_[id] != Status::open) open_closed(id);
  }
  void open_closed(ConstraintId id);
  void open_constraints_of(VariableId id);
  void release(ConstraintId id);
  [[nodiscard]] Tally tally(const Constraint& constraint) const;
  /// Brings the constraint up to `level_`, and returns the level of its next stop, if it needs one.
  double advance(ConstraintId id);
  void pass_old_level(Constraint& constraint);
  void fill(ConstraintId id);
  void commit();
  template <class Predicate>
  std::span<const VariableId> members_where(const Constraint& constraint, Predicate holds);

  std::vector<Limit> limits_;
  std::vector<Variable> variables_;
  std::vector<double> rates_;  ///< Apart from the variables, since they are read most.
  std::vector<VariableId> unused_;
  std::vector<Constraint> constraints_;

  std::vector<ConstraintId> changed_;
  /// The filling is known up to this level: from the last solve at first, then by this one.
  double level_ = unlimited;

  std::vector<Status> statuses_;  ///< Of the constraints.
  std::vector<ConstraintId> opened_;
  std::vector<ConstraintId> waiting_;  ///< Open, but not yet looked at.
  Heap<Stop> stops_;
  std::vector<VariableId> touched_;  ///< Those whose limit may differ from their level.
  std::vector<VariableId> moved_;
  std::vector<VariableId> selection_;
};

}  // namespace racksim
