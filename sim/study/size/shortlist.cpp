#include "sim/study/size/shortlist.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "sim/core/mapped.hpp"
#include "sim/run/rough_capacity/request_mix.hpp"

namespace racksim::sizing {
namespace {

using layouts::Rated;

/// Less is better.
struct Shortfall {
  double slo_ratio = HUGE_VAL;  ///< 1 for all that meet the SLOs.
  double devices = 0;           ///< In whole replicas, for the offered load if that has a rate.
  double devices_a_request = 0;

  auto operator<=>(const Shortfall&) const = default;
};

/// The variants, the best first.
std::vector<Pool> ranked(const Platform& platform, const layouts::Load& load, const std::vector<Rated>& all) {
  const double offered_per_s = RequestMix{*platform.sample(), platform.target()}.rate().value_or(0);
  const std::vector<Objective> objectives = platform.objectives();
  std::map<Pool, Shortfall> least;
  for (Rated rated : all) {
    Shortfall shortfall{1, std::ceil(offered_per_s / rated.pace.requests_per_s) * real(rated.pool.width()),
                        1 / rated.per_device()};
    for (const Objective& objective : objectives)
      shortfall.slo_ratio = std::max(shortfall.slo_ratio, rated.pace.ratio_to(objective, load));
    rated.pool.max_batch = rated.pool.max_tokens = 0;
    least[rated.pool] = std::min(least[rated.pool], shortfall);
  }
  std::vector<Pool> variants = mapped(least, [](const auto& entry) { return entry.first; });
  std::ranges::stable_sort(variants, {}, [&](const Pool& variant) { return least.at(variant); });
  return variants;
}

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

void keep_best_widths(std::vector<Pool>& ranked) {
  constexpr std::size_t most_widths = 4;
  std::vector<Pool> shapes;
  for (const Pool& variant : ranked) {
    if (shapes.size() < most_widths && std::ranges::count(shapes, variant.width(), &Pool::width) == 0)
      shapes.push_back(shape_of(variant));
  }
  std::erase_if(ranked,
                [&](const Pool& variant) { return std::ranges::count(shapes, shape_of(variant)) == 0; });
}

}  // namespace

std::vector<Pool> shortlist(const Platform& platform, Role role, const std::vector<Pool>& shapes,
                            const layouts::Load& load, const layouts::Set& budgets,
                            const Experiment& experiment, layouts::LeftOut& left_out) {
  std::vector<Pool> variants =
      ranked(platform, load, rate_replicas(platform, role, shapes, load, budgets, experiment, left_out));
  if (role != Role::whole) keep_best_widths(variants);
  return best_and_own(variants, platform.llm(role));
}

}  // namespace racksim::sizing
