// Every setting that step costs can rank: each variant at each batch, alone and as the decode pool of the
// prefill pools that suit it best, with the replicas and clients that balance it.
#pragma once

#include <vector>

#include "sim/study/experiment.hpp"
#include "sim/study/frontier/sharing.hpp"
#include "sim/study/layouts/shapes.hpp"
#include "sim/study/layouts/step_costs.hpp"

namespace racksim::frontier {

using layouts::Load;
using layouts::Pace;

struct Candidate {
  Setting setting;
  std::int64_t devices = 0;  ///< That count, which under `Sharing` may be whole copies.
  std::int64_t batch = 0;    ///< That its clients are to keep in each data rank.
  Pace pace;                 ///< Of the whole layout.
};

struct Candidates {
  Load load;
  std::vector<Candidate> all;
  layouts::LeftOut left_out;
};

Candidates list_candidates(const Contender& contender, const Experiment& experiment);

}  // namespace racksim::frontier
