// Which candidate serves a workload best, and whether it still does across the ranges.
//
// One that fits beats one that does not, one that meets its SLO beats one that misses it, and one that
// completes 99% of its requests beats one that does not. Between two that do all three, the lower p99 of
// latency wins; between others, the higher goodput and then that p99. Cost is left out.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "sim/study/ranges/ranges.hpp"

namespace racksim::ranges {

struct Contest {
  Headline headline;                  ///< The first candidate's.
  std::optional<Reading> reading;     ///< If only this number counts, and not the rule above.
  std::optional<std::size_t> winner;  ///< With the given values; nobody in a tie.
  std::vector<const Sample*> upsets;  ///< The samples, corners included, that end otherwise.

  Contest(const RangeStudy& study, Headline of, std::optional<Reading> by = std::nullopt);

  [[nodiscard]] std::optional<std::size_t> winner_in(const Sample& sample) const;
  [[nodiscard]] bool survives() const { return winner && upsets.empty(); }
};

/// What puts the winner ahead of the runner-up: `slo`, `completed`, `goodput` or `p99`.
std::string_view deciding_rule(const RangeStudy& study, const Headline& headline);

/// The first candidate's headlines that every candidate has.
std::vector<Headline> shared_headlines(const RangeStudy& study);

/// For each headline and each candidate that does not win it, the corner that favours that candidate most.
std::vector<CornerObjective> against_the_winners(const RangeStudy& study);

}  // namespace racksim::ranges
