#include "sim/cli/range_options.hpp"

#include "sim/cli/option_values.hpp"
#include "sim/cli/shared_options.hpp"

namespace racksim {

std::optional<RangeOptions> range_options(const Arguments& arguments) {
  if (!arguments.has("ranges")) {
    if (arguments.has("draws")) throw InputError{{"--draws"}, "has no effect without --ranges"};
    return std::nullopt;
  }
  RangeOptions options{.jobs = job_count(arguments),
                       .audit = arguments.has("audit"),
                       .shortcuts = !arguments.has("no-shortcuts")};
  options.draws = option_count(arguments, "draws", 10'000, options.draws);
  return options;
}

}  // namespace racksim
