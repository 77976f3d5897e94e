#include "sim/study/size/shortlist.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "sim/run/rough_capacity/request_mix.hpp"

namespace racksim::sizing {
namespace {

using layouts::Rated;
using layouts::Ratings;

/// Less is better.
struct Shortfall {
  double slo_ratio = HUGE_VAL;  ///< 1 for all that meet the SLOs.
  double devices = 0;           ///< In whole replicas, for the offered load if that has a rate.
  double devices_a_request = 0;

  auto operator<=>(const Shortfall&) const = default;
};

class Ranking {
 public:
  explicit Ranking(const Platform& platform)
      : load_{layouts::load_of(*platform.sample(), platform.target())},
        offered_per_s_{RequestMix{*platform.sample(), platform.target()}.rate().value_or(0)},
        objectives_{platform.objectives()} {}

  [[nodiscard]] const layouts::Load& load() const { return load_; }

  /// The variants, the best in that role first.
  [[nodiscard]] std::vector<Pool> ranked(const std::vector<Ratings>& ratings,
                                         std::vector<Rated> Ratings::* role) const {
    std::set<std::pair<Shortfall, Pool>> order;
    for (const Ratings& each : ratings) {
      Shortfall least;
      for (const Rated& rated : each.*role) least = std::min(least, shortfall_of(rated));
      order.emplace(least, each.variant);
    }
    std::vector<Pool> variants;
    for (const auto& [shortfall, variant] : order) variants.push_back(variant);
    return variants;
  }

 private:
  [[nodiscard]] Shortfall shortfall_of(const Rated& rated) const {
    Shortfall shortfall{1, std::ceil(offered_per_s_ / rated.pace.requests_per_s) * real(rated.pool.width()),
                        1 / rated.per_device()};
    for (const Objective& objective : objectives_)
      shortfall.slo_ratio = std::max(shortfall.slo_ratio, rated.pace.ratio_to(objective, load_));
    return shortfall;
  }

  layouts::Load load_;
  double offered_per_s_;
  std::vector<Objective> objectives_;
};

Pool shape_of(Pool pool) {
  pool.overlap.reset();
  pool.draft.reset();
  return pool;
}

std::vector<Pool> best_and_own(const std::vector<Pool>& ranked, const LlmSpec& own) {
  std::map<Pool, std::vector<Pool>> by_shape;
  for (const Pool& variant : ranked) by_shape[shape_of(variant)].push_back(variant);
  std::vector<Pool> chosen;
  for (const auto& [shape, variants] : by_shape) {
    const Pool likest = std::ranges::min(variants, {}, [&](const Pool& each) {
      return std::pair{each.draft != own.speculation.tokens, each.overlap != own.two_batch_overlap};
    });
    chosen.push_back(variants.front());
    if (likest != variants.front()) chosen.push_back(likest);
  }
  return chosen;
}

std::vector<Pool> best_widths(const std::vector<Pool>& ranked) {
  constexpr std::size_t most_widths = 4;
  std::vector<Pool> best;
  for (const Pool& variant : ranked) {
    if (best.size() < most_widths && std::ranges::count(best, variant.width(), &Pool::width) == 0)
      best.push_back(variant);
  }
  return best;
}

}  // namespace

Shortlist make_shortlist(const Platform& platform, const layouts::Set& budgets, const Experiment& experiment,
                         layouts::LeftOut& left_out) {
  const Ranking ranking{platform};
  const std::vector<Ratings> ratings = rate_variants(platform, list_variants(platform, left_out),
                                                     ranking.load(), budgets, experiment, left_out);
  const auto among = [&](std::vector<Rated> Ratings::* role, const layouts::Set& drafts) {
    std::vector<Pool> variants = ranking.ranked(ratings, role);
    std::erase_if(variants, [&](const Pool& each) { return !drafts.contains(each.draft.value_or(0)); });
    return variants;
  };
  const layouts::Set drafts = drafts_of(platform);
  Shortlist shortlist{best_and_own(among(&Ratings::colocated, drafts), *platform.pools().back().llm()),
                      best_widths(among(&Ratings::prefillers, {0})),
                      best_widths(among(&Ratings::decoders, drafts))};
  for (Pool& prefiller : shortlist.prefillers) prefiller.draft.reset();
  return shortlist;
}

}  // namespace racksim::sizing
