#include "sim/study/layouts/ratings.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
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

std::vector<Rated> rate_limits(const Space& space, Pool pool, Role role, const Set& budgets,
                               StepCosts costs) {
  std::vector<Rated> rated;
  if (role == Role::prefill) {
    pool.draft.reset();
    for (const std::int64_t budget : budgets) {
      pool.max_tokens = budget;
      rated.push_back({pool, costs.prefilling(budget)});
    }
    return rated;
  }
  for (const std::int64_t batch : batches_within(space.max_batch)) {
    if (batch > costs.largest_batch()) break;
    pool.max_batch = batch;
    if (role == Role::decode) {
      rated.push_back({pool, costs.decoding(batch)});
      continue;
    }
    for (const std::int64_t budget : budgets) {
      pool.max_tokens = budget;
      if (const std::optional<Pace> pace = costs.colocated(batch, budget)) rated.push_back({pool, *pace});
    }
  }
  return rated;
}

/// With limits that take little memory, so that it fits if any do.
Scenario read_modestly(const Platform& platform, Pool pool, Role role, const Set& budgets) {
  constexpr std::int64_t modest_batch = 64;
  pool.max_batch = std::min(modest_batch, *batches_within(platform.subject().space.max_batch).rbegin());
  pool.max_tokens = std::max(*budgets.begin(), pool.draft.value_or(0) + 1);
  return platform.read_alone(pool, role);
}

}  // namespace

std::vector<Rated> rate_replicas(const Platform& platform, Role role, const std::vector<Pool>& shapes,
                                 const Load& load, const Set& budgets, const Experiment& experiment,
                                 LeftOut& left_out) {
  const Space& space = platform.subject().space;
  const std::vector<Pool> variants = list_variants(platform, role, shapes);
  std::vector<std::vector<Rated>> rated(variants.size());
  std::vector<std::optional<std::string>> reasons(variants.size());
  experiment.for_each(variants.size(), [&](std::size_t index, const Progress&) {
    try {
      Scenario scenario = read_modestly(platform, variants[index], role, budgets);
      reasons[index] = why_left_out(space, *scenario.deployments[platform.target()].llm());
      if (reasons[index]) return;
      rated[index] =
          rate_limits(space, variants[index], role, budgets, {std::move(scenario), platform.target(), load});
    } catch (const InputError& error) {
      reasons[index] = error.without_file();
    }
  });
  std::vector<Rated> all;
  for (std::size_t index = 0; index < variants.size(); ++index) {
    if (const auto& reason = reasons[index]) left_out.emplace(describe_variant(variants[index]), *reason);
    std::ranges::copy(rated[index], std::back_inserter(all));
  }
  return all;
}

}  // namespace racksim::layouts
