// The designs worth trying on one system. A design is a layout in all but its numbers of replicas.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/study/experiment.hpp"
#include "sim/study/size/question.hpp"

namespace racksim::sizing {

struct Design {
  Layout smallest;                     ///< With the fewest replicas that are allowed.
  std::vector<double> capacity_per_s;  ///< Rough, of one replica of each pool.
};

struct Designs {
  std::vector<Design> designs;
  std::optional<double> offered_per_s;
  /// The share of that which must complete; 0 where the rough capacity says too little to rule anything out.
  double share_to_serve = 0;
  std::map<std::string, std::string> skipped;  ///< What could not be laid out, and why.
};

/// Refuses options that the deployment's model has no use for.
Designs list_designs(const Platform& platform, const Experiment& experiment);

}  // namespace racksim::sizing
