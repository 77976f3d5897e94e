#include "models/fabric/sharing/class_share.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include <doctest/doctest.h>

#include "sim/core/random.hpp"

namespace racksim::testing {
namespace {

constexpr double slack = 1e-7;

/// Changes flows of random classes on random links, and judges the rates by the conditions that define them.
class Network {
 public:
  explicit Network(std::uint64_t seed) : random_{seed, "classes"}, round_numbers_{seed % 2 == 0} {}

  void change() {
    const std::size_t kind = random_.below(10);
    if (flows_.empty() || (kind < 5 && flows_.size() < 16)) {
      const Flow flow{terms(), static_cast<ClassId>(random_.below(classes_.size())), cap()};
      flows_[solver_.add(flow.terms, flow.traffic_class, flow.cap, 0)] = flow;
      return;
    }
    const auto chosen = std::next(flows_.begin(), static_cast<int>(random_.below(flows_.size())));
    auto& [id, flow] = *chosen;
    if (kind < 7) {
      solver_.remove(id);
      flows_.erase(chosen);
    } else if (kind == 7) {
      solver_.set_cap(id, flow.cap = cap());
    } else if (kind == 8) {
      solver_.set_terms(id, flow.terms = terms());
    } else {
      const auto link = static_cast<ConstraintId>(random_.below(capacities_.size()));
      solver_.set_capacity(link, capacities_[link] = 6 * number());
    }
  }

  /// Reads only the rates that the solver says have moved.
  void solve() {
    solver_.solve();
    solver_.audit();
    for (const VariableId id : solver_.moved()) flows_.at(id).rate = solver_.rate(id);
  }

  /// No link is overfull, and every flow is at its cap or rightly held by one of its links.
  [[nodiscard]] bool is_fair() const {
    return std::ranges::all_of(flows_, [&](const auto& entry) {
      const Flow& flow = entry.second;
      bool held = flow.rate >= flow.cap - slack;
      for (const Term& term : flow.terms) {
        if (total(term.constraint) > capacities_[term.constraint] + slack) return false;
        held = held ||
               (leads_its_class(flow, term.constraint) && has_its_due(flow.traffic_class, term.constraint));
      }
      return held && flow.rate <= flow.cap + slack;
    });
  }

 private:
  struct Flow {
    std::vector<Term> terms;
    ClassId traffic_class = 0;
    double cap = unlimited;
    double rate = 0;

    [[nodiscard]] double load_on(ConstraintId link) const {
      const auto term = std::ranges::find(terms, link, &Term::constraint);
      return term == terms.end() ? 0 : term->coefficient * rate;
    }
  };

  [[nodiscard]] double total(ConstraintId link) const {
    double load = 0;
    for (const auto& [id, flow] : flows_) load += flow.load_on(link);
    return load;
  }

  [[nodiscard]] double above_reserve(ClassId traffic_class, ConstraintId link) const {
    double load = -classes_[traffic_class].reserve * capacities_[link];
    for (const auto& [id, flow] : flows_)
      load += flow.traffic_class == traffic_class ? flow.load_on(link) : 0;
    return load;
  }

  [[nodiscard]] bool leads_its_class(const Flow& flow, ConstraintId link) const {
    return std::ranges::none_of(flows_, [&](const auto& entry) {
      const Flow& other = entry.second;
      return other.traffic_class == flow.traffic_class && other.load_on(link) > 0 &&
             other.rate > flow.rate + slack;
    });
  }

  /// The link is full, the class has its reserve, and beyond the reserves no lower class has anything and no
  /// peer has more for its weight.
  [[nodiscard]] bool has_its_due(ClassId own, ConstraintId link) const {
    const double level = above_reserve(own, link) / classes_[own].weight;
    if (total(link) < capacities_[link] - slack || level < -slack) return false;
    for (ClassId other = 0; other < classes_.size(); ++other) {
      if (classes_[other].priority > classes_[own].priority) continue;
      const double allowed = classes_[other].priority == classes_[own].priority ? level : 0;
      if (above_reserve(other, link) / classes_[other].weight > allowed + slack) return false;
    }
    return true;
  }

  double number() {
    return round_numbers_ ? static_cast<double>(1 + random_.below(2)) : std::exp(random_.normal() / 2);
  }
  double cap() { return random_.below(3) == 0 ? number() : unlimited; }
  std::vector<Term> terms() {
    std::vector<Term> terms;
    for (std::size_t tries = 1 + random_.below(3); tries > 0; --tries) {
      const auto link = static_cast<ConstraintId>(random_.below(capacities_.size()));
      if (std::ranges::count(terms, link, &Term::constraint) == 0) terms.push_back({link, number()});
    }
    return terms;
  }
  std::vector<TrafficClass> random_classes() {
    std::vector<TrafficClass> classes(2 + random_.below(3));
    for (TrafficClass& each : classes) {
      each.priority = static_cast<int>(random_.below(2));
      each.weight = number();
      each.reserve = random_.below(3) == 0 ? 0.25 : 0;
    }
    return classes;
  }

  RandomStream random_;
  bool round_numbers_;
  std::vector<TrafficClass> classes_ = random_classes();
  std::vector<double> capacities_ = std::vector<double>(1 + random_.below(8), 6);
  ClassShare solver_{classes_, capacities_};
  std::map<VariableId, Flow> flows_;
};

TEST_CASE("after any changes, every link honours reserves, priorities and weights, and wastes nothing") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Network network{seed};
    int unfair = 0;
    for (int step = 0; step < 100; ++step) {
      for (int changes = step % 5 == 0 ? 4 : 1; changes > 0; --changes) network.change();
      network.solve();
      if (!network.is_fair()) ++unfair;
    }
    CHECK(unfair == 0);
  }
}

}  // namespace
}  // namespace racksim::testing
