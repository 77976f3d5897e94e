// The variants that `size` simulates, chosen by their step costs.
#pragma once

#include <vector>

#include "sim/study/layouts/ratings.hpp"
#include "sim/study/size/question.hpp"

namespace racksim::sizing {

struct Shortlist {
  /// Of each shape, the best variant and the likest to the scenario's, since step costs may be wrong.
  std::vector<Pool> colocated;
  /// The best few, no two of them equally wide.
  std::vector<Pool> prefillers;
  std::vector<Pool> decoders;
};

/// The pools have no batching limits. The platform must have a sample with an LLM.
Shortlist make_shortlist(const Platform& platform, const layouts::Set& budgets, const Experiment& experiment,
                         layouts::LeftOut& left_out);

}  // namespace racksim::sizing
