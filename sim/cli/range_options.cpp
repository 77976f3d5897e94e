#include "sim/cli/range_options.hpp"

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
  if (const std::optional<std::string> draws = arguments.value("draws")) {
    Node value = Node::scalar(*draws, {"--draws"});
    options.draws = static_cast<std::size_t>(Field{&value}.number(Dimension::count, one_to(10'000)));
  }
  return options;
}

}  // namespace racksim
