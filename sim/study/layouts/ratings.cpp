#include "sim/study/layouts/ratings.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace racksim::layouts {
namespace {

/// Four to an octave, at sizes for which engines capture graphs; and any limits that are given.
Set batches_within(const Values& limits) {
  constexpr std::int64_t usual_largest = 1024;
  const std::int64_t largest = limits.empty() ? usual_largest : std::ranges::max(limits);
  Set batches{limits.begin(), limits.end()};
  for (std::int64_t batch = 1; batch <= largest;
       batch += std::max<std::int64_t>(
           1, static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(batch))) / 4))
    batches.insert(batch);
  return batches;
}

void rate_batches(const Space& space, Pool pool, const Set& budgets, StepCosts& costs, Ratings& ratings) {
  for (const std::int64_t batch : batches_within(space.max_batch)) {
    if (batch > costs.largest_batch()) break;
    pool.max_batch = batch;
    if (space.pooling != Pooling::never) ratings.decoders.push_back({pool, costs.decoding(batch)});
    if (space.pooling == Pooling::always) continue;
    for (const std::int64_t budget : budgets) {
      pool.max_tokens = budget;
      if (const std::optional<Pace> pace = costs.colocated(batch, budget))
        ratings.colocated.push_back({pool, *pace});
    }
  }
}

Ratings rate_variant(const Platform& platform, Pool pool, const Load& load, const Set& budgets) {
  constexpr std::int64_t modest_batch = 64;
  const Space& space = platform.subject().space;
  Ratings ratings{pool};
  pool.max_batch = std::min(modest_batch, *batches_within(space.max_batch).rbegin());
  pool.max_tokens = *budgets.begin();
  StepCosts costs{platform.read({pool}), platform.target(), load};
  if (drafts_of(platform).contains(pool.draft.value_or(0)))
    rate_batches(space, pool, budgets, costs, ratings);
  if (pool.draft > 0 || space.pooling == Pooling::never) return ratings;
  pool.max_batch = 0;
  pool.draft.reset();
  for (const std::int64_t budget : budgets) {
    pool.max_tokens = budget;
    ratings.prefillers.push_back({pool, costs.prefilling(budget)});
  }
  return ratings;
}

}  // namespace

std::vector<Ratings> rate_variants(const Platform& platform, const std::vector<Pool>& variants,
                                   const Load& load, const Set& budgets, const Experiment& experiment,
                                   LeftOut& left_out) {
  std::vector<Ratings> all(variants.size());
  std::vector<std::string> errors(variants.size());
  experiment.for_each(variants.size(), [&](std::size_t index, const Progress&) {
    try {
      all[index] = rate_variant(platform, variants[index], load, budgets);
    } catch (const InputError& error) {
      errors[index] = error.without_file();
    }
  });
  std::vector<Ratings> fitting;
  for (std::size_t index = 0; index < variants.size(); ++index) {
    if (errors[index].empty()) {
      fitting.push_back(std::move(all[index]));
    } else {
      left_out.emplace(describe_parallel(variants[index]), errors[index]);
    }
  }
  return fitting;
}

}  // namespace racksim::layouts
