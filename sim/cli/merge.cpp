#include "sim/cli/shared_options.hpp"
#include "sim/cli/sweep_output.hpp"
#include "sim/study/journal.hpp"

namespace racksim {
namespace {

ExitStatus merge(const Arguments& arguments) {
  const std::optional<std::string> output = checked_output(arguments);
  const SweepResult whole = merge_shards(arguments.operands);
  if (output) write_sweep(*output, whole, /*for_merging=*/false);
  return print_sweep(arguments, whole);
}

}  // namespace

Command merge_command() {
  return {"merge",
          "A.h5 B.h5 ...",
          1,
          SIZE_MAX,
          "Join the shards of a sweep.",
          {option::json, option::output, option::quiet, option::require_slo},
          merge};
}

}  // namespace racksim
