// What step costs say of every variant: alone at each batch and budget, as a decode pool and as a prefill
// pool.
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

/// A role that `--pools` or `--draft` rules out is empty.
struct Ratings {
  Pool variant;
  std::vector<Rated> colocated;
  std::vector<Rated> decoders;
  std::vector<Rated> prefillers;
};

/// In the order of `variants`, without those that do not fit. `budgets` are values of `max_tokens`.
std::vector<Ratings> rate_variants(const Platform& platform, const std::vector<Pool>& variants,
                                   const Load& load, const Set& budgets, const Experiment& experiment,
                                   LeftOut& left_out);

}  // namespace racksim::layouts
