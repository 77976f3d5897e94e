// What step costs say of every variant, in one role.
#pragma once

#include <vector>

#include "sim/study/experiment.hpp"
#include "sim/study/layouts/step_costs.hpp"
#include "sim/study/layouts/variants.hpp"

namespace racksim::layouts {

/// One replica that keeps a batch of its `max_batch`.
struct Rated {
  Pool pool;
  Pace pace;

  [[nodiscard]] double per_device() const { return pace.requests_per_s / real(pool.width()); }
};

/// Of the variants that fit and can be launched, at each batch and each of `budgets`, which are values of
/// `max_tokens`. A prefill pool has no batch, and a decode pool no budget.
std::vector<Rated> rate_replicas(const Platform& platform, Role role, const std::vector<Pool>& shapes,
                                 const Load& load, const Set& budgets, const Experiment& experiment,
                                 LeftOut& left_out);

}  // namespace racksim::layouts
