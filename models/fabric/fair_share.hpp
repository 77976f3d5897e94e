// Exact weighted max-min fairness. Each variable has a rate of weight x level, up to its cap, and each
// constraint holds sum(coefficient x rate) <= capacity. All levels rise together, and a variable stops when
// it reaches its cap or one of its constraints fills: that constraint is its bottleneck.
//
// A solve repeats only the part of that filling which the changes can alter. It opens the constraints that
// were changed, then those of each variable whose bottleneck is open or whose level falls. A variable below
// the level of the change keeps its rate, and one whose bottleneck stays closed stops where it did before.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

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
    double weight = 1;       ///< The variable's weight x the coefficient.
  };

  /// Constraints are numbered from 0.
  ConstraintId add_constraint(double capacity);
  void set_capacity(ConstraintId constraint, double capacity);

  /// There is at least one term, and no constraint twice. `owner` is for the caller's use.
  VariableId add(std::span<const Term> terms, double weight, double cap, std::uint32_t owner);
  /// The id may be given out again.
  void remove(VariableId variable);
  void set_cap(VariableId variable, double cap);
  void set_terms(VariableId variable, std::span<const Term> terms);

  void solve();
  [[nodiscard]] bool solved() const { return changed_.empty(); }
  /// The variables that the last solve found new or changed, or gave another rate.
  [[nodiscard]] std::span<const VariableId> moved() const { return moved_; }
  /// The constraints that the last solve looked at. Nothing changed on the others.
  [[nodiscard]] std::span<const ConstraintId> opened() const { return opened_; }

  [[nodiscard]] double rate(VariableId id) const { return variables_[id].level * variables_[id].weight; }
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
  static constexpr ConstraintId unsolved = UINT32_MAX - 1;

  /// What a solve knows of a variable that it has met.
  enum class State : std::uint8_t {
    held,    ///< Will stop at its old level, unless an open constraint fills first.
    rising,  ///< Has lost its bottleneck; all its constraints are open.
    fixed,
  };
  struct Place {
    ConstraintId constraint = 0;
    std::uint32_t member = 0;  ///< Which of the constraint's.
    double weight = 1;         ///< As in the member.
  };
  struct Variable {
    double level = 0;
    std::uint64_t met_in = 0;  ///< The solve that `state` belongs to.
    ConstraintId bottleneck = unsolved;
    State state = State::fixed;
    std::vector<Place> places;
    double weight = 1;
    double cap_level = unlimited;
    std::uint32_t owner = 0;
  };
  struct Constraint {
    std::uint64_t opened_in = 0;  ///< The solve that the next three belong to.
    double room = 0;              ///< What the fixed members leave.
    double unfixed_weight = 0;
    std::uint32_t unfixed = 0;
    double capacity = 0;
    std::vector<Member> members;
  };
  /// The level at which a constraint may fill or a variable may stop.
  struct Stop {
    double level = 0;
    std::uint32_t id = 0;
    bool is_constraint = false;
  };

  void attach(VariableId id, std::span<const Term> terms);
  void detach(VariableId id);
  void mark_unsolved(Variable& variable);

  void open(ConstraintId id);
  void survey_opened();
  void survey(ConstraintId id);
  void release(VariableId id);
  void reach_constraint(const Stop& stop);
  void reach_variable(const Stop& stop);
  void fix(VariableId id, double level, ConstraintId bottleneck);
  void push_stop(const Stop& stop);
  Stop pop_stop();

  std::vector<Variable> variables_;
  std::vector<VariableId> unused_;
  std::vector<Constraint> constraints_;

  std::vector<ConstraintId> changed_;
  /// The filling is known up to this level: from the last solve at first, then by this one.
  double level_ = unlimited;

  std::uint64_t solves_ = 0;
  std::vector<ConstraintId> opened_;
  std::size_t surveyed_ = 0;  ///< How many of `opened_`.
  std::vector<VariableId> newly_held_;
  std::vector<VariableId> moved_;
  std::vector<Stop> stops_;  ///< A heap, lowest first.
};

}  // namespace racksim
