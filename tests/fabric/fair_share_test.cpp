#include "models/fabric/sharing/fair_share.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include <doctest/doctest.h>

#include "sim/core/random.hpp"
#include "tests/support/near.hpp"

namespace racksim::testing {
namespace {

FairShare solver_with(const std::vector<double>& capacities) {
  FairShare solver;
  for (const double capacity : capacities) solver.add_constraint(capacity);
  return solver;
}

VariableId add(FairShare& solver, const std::vector<Term>& terms, double weight = 1, double cap = unlimited) {
  return solver.add(terms, weight, cap, 0);
}

TEST_CASE("what a variable cannot use goes to the others") {
  FairShare solver = solver_with({10, 2});
  const VariableId both = add(solver, {{0}, {1}});
  const VariableId wide = add(solver, {{0}});
  const VariableId narrow = add(solver, {{1}});
  solver.solve();
  CHECK(solver.rate(both) == near(1));  // Half of 2.
  CHECK(solver.rate(narrow) == near(1));
  CHECK(solver.rate(wide) == near(9));  // Not half of 10.
}

TEST_CASE("weights, coefficients and caps shape the shares") {
  FairShare solver = solver_with({11});
  const VariableId heavy = add(solver, {{0}}, 3);
  const VariableId costly = add(solver, {{0, 2}});
  const VariableId capped = add(solver, {{0}}, 1, 1);
  solver.solve();
  // 3L + 2L + 1 = 11, so the level L is 2.
  CHECK(solver.rate(heavy) == near(6));
  CHECK(solver.rate(costly) == near(2));
  CHECK(solver.rate(capped) == 1);
}

TEST_CASE("a change does not spread through a variable that is held lower elsewhere") {
  FairShare solver = solver_with({1, 10, 10});
  add(solver, {{0}, {1}, {2}});
  const VariableId neighbour = add(solver, {{1}});
  add(solver, {{2}});
  solver.solve();

  const VariableId newcomer = add(solver, {{1}});
  solver.solve();
  CHECK(solver.rate(neighbour) == near(4.5));  // (10 - 1) / 2
  CHECK(std::ranges::equal(solver.opened(), std::array{1U}));
  CHECK(std::ranges::is_permutation(solver.moved(), std::array{neighbour, newcomer}));
}

struct Wish {
  std::vector<Term> terms;
  double weight = 1;
  double cap = unlimited;
  std::uint32_t count = 1;
};
using Rates = std::map<VariableId, double>;

/// The level at which each constraint fills, if the variables without a rate all rise to it.
std::vector<double> full_levels(std::vector<double> room, const std::map<VariableId, Wish>& wishes,
                                const Rates& rates) {
  std::vector<double> weight(room.size());
  for (const auto& [id, wish] : wishes) {
    for (const Term& term : wish.terms) {
      if (rates.contains(id)) {
        room[term.constraint] -= wish.count * term.coefficient * rates.at(id);
      } else {
        weight[term.constraint] += wish.count * term.coefficient * wish.weight;
      }
    }
  }
  for (std::size_t index = 0; index < room.size(); ++index) room[index] /= weight[index];
  return room;
}

/// Progressive filling from nothing, one variable at a time.
Rates naive_rates(const std::vector<double>& capacities, const std::map<VariableId, Wish>& wishes) {
  Rates rates;
  while (rates.size() < wishes.size()) {
    const std::vector<double> full_at = full_levels(capacities, wishes, rates);
    std::pair<double, VariableId> first{unlimited, 0};
    for (const auto& [id, wish] : wishes) {
      if (rates.contains(id)) continue;
      first = std::min(first, {wish.cap / wish.weight, id});
      for (const Term& term : wish.terms) first = std::min(first, {full_at[term.constraint], id});
    }
    rates[first.second] = first.first * wishes.at(first.second).weight;
  }
  return rates;
}

/// Changes a solver at random. With `round_numbers`, many levels tie.
class Mutator {
 public:
  Mutator(std::uint64_t seed, bool round_numbers) : random_{seed, "solver"}, round_numbers_{round_numbers} {
    capacities_.resize(2 + random_.below(10));
    for (double& capacity : capacities_) solver_.add_constraint(capacity = 6 * number());
  }

  void change() {
    const std::size_t kind = random_.below(12);
    if (wishes_.empty() || (kind < 4 && wishes_.size() < 20)) {
      const Wish wish{terms(), number(), cap()};
      wishes_[solver_.add(wish.terms, wish.weight, wish.cap, 0, /*quiet=*/random_.below(2) == 0)] = wish;
      return;
    }
    const auto chosen = std::next(wishes_.begin(), static_cast<int>(random_.below(wishes_.size())));
    auto& [id, wish] = *chosen;
    if (kind < 7) {
      solver_.remove(id);
      known_.erase(id);
      wishes_.erase(chosen);
    } else if (kind == 7) {
      solver_.set_cap(id, wish.cap = cap());
    } else if (kind == 8) {
      solver_.set_terms(id, wish.terms = terms());
    } else if (kind < 11) {
      solver_.set_count(id, wish.terms, wish.count = 1 + static_cast<std::uint32_t>(random_.below(4)));
    } else {
      const auto constraint = static_cast<ConstraintId>(random_.below(capacities_.size()));
      solver_.set_capacity(constraint, capacities_[constraint] = 6 * number());
    }
  }

  /// Reads only the rates that the solver says have moved, so that list is tested too.
  double worst_error() {
    solver_.solve();
    solver_.audit();
    for (const VariableId id : solver_.moved()) known_[id] = solver_.rate(id);
    double worst = 0;
    for (const auto& [id, rate] : naive_rates(capacities_, wishes_)) {
      worst = std::max(worst, std::abs(known_.at(id) / rate - 1));
    }
    return worst;
  }

 private:
  double number() {
    return round_numbers_ ? static_cast<double>(1 + random_.below(2)) : std::exp(random_.normal());
  }
  double cap() { return random_.below(4) == 0 ? number() : unlimited; }
  std::vector<Term> terms() {
    std::vector<Term> terms;
    for (std::size_t tries = 1 + random_.below(3); tries > 0; --tries) {
      const auto constraint = static_cast<ConstraintId>(random_.below(capacities_.size()));
      if (std::ranges::count(terms, constraint, &Term::constraint) == 0)
        terms.push_back({constraint, number()});
    }
    return terms;
  }

  RandomStream random_;
  bool round_numbers_;
  FairShare solver_;
  std::vector<double> capacities_;
  std::map<VariableId, Wish> wishes_;
  Rates known_;
};

TEST_CASE("after any changes, the rates are those of filling from nothing") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Mutator mutator{seed, seed % 2 == 0};
    double worst = 0;
    for (int step = 0; step < 100; ++step) {
      for (int changes = step % 5 == 0 ? 4 : 1; changes > 0; --changes) mutator.change();
      worst = std::max(worst, mutator.worst_error());
    }
    CHECK(worst < 1e-9);
  }
}

}  // namespace
}  // namespace racksim::testing
