// The fewest replicas with which one design meets the SLOs. It takes it that more replicas do no harm.
#pragma once

#include <optional>

#include "sim/study/size/evaluator.hpp"

namespace racksim::sizing {

class ReplicaSearch {
 public:
  /// With a `share_to_serve` above 0, replicas whose rough capacity is far short of it are not simulated.
  ReplicaSearch(const Platform& platform, Evaluator& evaluator, const Design& design,
                std::optional<double> offered_per_s, double share_to_serve);

  [[nodiscard]] const Design& design() const { return *design_; }
  /// The smallest layout that the rough capacity does not rule out.
  [[nodiscard]] const Layout& floor() const { return floor_; }
  /// One that it suggests.
  [[nodiscard]] const Layout& guess() const { return guess_; }

  /// Raises the floor of a pool that alone made another design's evaluation miss.
  void learn_from(const Evaluation& evaluation);

  /// A layout of at most `budget` devices that meets the SLOs, and would not with a replica fewer.
  [[nodiscard]] std::optional<Layout> fewest(std::int64_t budget) const;
  /// One that meets them with as many of `budget` devices as it can use.
  [[nodiscard]] std::optional<Layout> filling(std::int64_t budget) const;

 private:
  /// With as many replicas in that pool as the budget allows; perhaps none.
  [[nodiscard]] std::int64_t most_replicas(Layout layout, std::size_t pool, std::int64_t budget) const;
  /// With the last pool as large as fits; absent if that is below its floor.
  [[nodiscard]] std::optional<Layout> topped_up(Layout layout, std::int64_t budget) const;
  [[nodiscard]] std::optional<Layout> split(std::int64_t budget) const;
  [[nodiscard]] Layout shrunk(Layout layout) const;

  const Platform* platform_;
  Evaluator* evaluator_;
  const Design* design_;
  Layout floor_;
  Layout guess_;
};

}  // namespace racksim::sizing
