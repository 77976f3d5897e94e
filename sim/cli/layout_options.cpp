#include "sim/cli/layout_options.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "sim/cli/option_values.hpp"

namespace racksim::cli {
namespace {

/// An option such as `2,4,8`; empty if it was not given.
layouts::Values list_of(const Arguments& arguments, std::string_view option, const Bounds& bounds) {
  layouts::Values values;
  if (const std::optional<std::string> text = arguments.value(option)) {
    if (text->empty()) throw InputError{{fmt::format("--{}", option)}, "needs values, such as 2,4,8"};
    for (const auto item : std::views::split(*text, ','))
      values.push_back(count_in({item.begin(), item.end()}, option, bounds));
  }
  return values;
}

}  // namespace

std::vector<Option> with_space_options(std::vector<Option> own) {
  own.insert(
      own.end(),
      {{"tensor", "N,N,...", "The values of parallel.tensor to try."},
       {"pipeline", "N,N,...", "The values of parallel.pipeline to try."},
       {"data", "N,N,...", "The values of parallel.data to try."},
       {"expert", "N,N,...", "The values of parallel.expert to try."},
       {"max-batch", "N,N,...", "The values of batching.max_batch to try."},
       {"max-tokens", "N,N,...", "The values of batching.max_tokens to try."},
       {"draft", "N,N,...", "The values of speculation.tokens to try; 0 is no speculation."},
       {"pools", "WHEN", "Separate prefill and decode pools: never, always or either (the default)."}});
  return own;
}

layouts::Space space_of(const Arguments& arguments) {
  layouts::Space space{.tensor = list_of(arguments, "tensor", one_to(4096)),
                       .pipeline = list_of(arguments, "pipeline", one_to(256)),
                       .data = list_of(arguments, "data", one_to(4096)),
                       .expert = list_of(arguments, "expert", one_to(4096)),
                       .max_batch = list_of(arguments, "max-batch", one_to(1e6)),
                       .max_tokens = list_of(arguments, "max-tokens", one_to(1e6)),
                       .draft = list_of(arguments, "draft", {0, true, 64})};
  if (arguments.has("pools"))
    space.pooling = option_enum<layouts::Pooling>(arguments, "pools", layouts::pooling_names);
  return space;
}

std::vector<std::string> presets_of(const Arguments& arguments) {
  std::vector<std::string> presets = arguments.all("system");
  if (std::ranges::count(presets, "") > 0) throw InputError{{"--system"}, "needs the name of a preset"};
  return presets;
}

}  // namespace racksim::cli
