#include "sim/stats/ranking.hpp"

#include <algorithm>
#include <iterator>

namespace racksim {

void Ranking::append(double value, std::uint64_t weight) {
  if (levels_.empty() || levels_.back().value != value) levels_.push_back({value, count()});
  levels_.back().at_most += weight;
}

std::uint64_t Ranking::count_below(double value) const {
  const auto level = std::ranges::lower_bound(levels_, value, {}, &Level::value);
  return level == levels_.begin() ? 0 : std::prev(level)->at_most;
}

double Ranking::mean() const {
  // Summing distances from the least value keeps the mean of a constant exact.
  const double least = levels_.front().value;
  double excess = 0;
  std::uint64_t before = 0;
  for (const Level& level : levels_) {
    excess += (level.value - least) * real(level.at_most - before);
    before = level.at_most;
  }
  return least + excess / real(count());
}

double Ranking::at_rank(std::uint64_t rank) const {
  return std::ranges::upper_bound(levels_, std::min(rank, count() - 1), {}, &Level::at_most)->value;
}

double Ranking::quantile(double fraction) const {
  const auto rank = static_cast<std::uint64_t>(position(fraction));
  const double way = position(fraction) - real(rank);
  const double low = at_rank(rank);
  const double high = at_rank(rank + 1);
  // Starting from the nearer end keeps the rounded result between the two.
  return way < 0.5 ? low + (high - low) * way : high - (high - low) * (1 - way);
}

}  // namespace racksim
