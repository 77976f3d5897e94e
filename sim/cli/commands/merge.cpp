#include "sim/cli/commands/sweep_output.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/study/sweep/shards.hpp"

namespace racksim::cli {
namespace {

ExitStatus merge(const Arguments& arguments) {
  const std::optional<std::string> output = checked_output(arguments);
  return output_sweep(arguments, sweep::merge_shards(arguments.operands, scratch_folder(output)), output);
}

}  // namespace

Command merge_command() {
  return {"merge",
          "A.h5 B.h5 ...",
          1,
          SIZE_MAX,
          "Join the result files that `sweep --shard` wrote.",
          {option::json, option::output, option::quiet, option::require_slo},
          merge};
}

}  // namespace racksim::cli
