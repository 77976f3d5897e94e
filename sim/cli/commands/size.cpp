#include "sim/study/size/size.hpp"

#include <filesystem>
#include <ranges>

#include <fmt/core.h>

#include "sim/cli/console.hpp"
#include "sim/cli/option_values.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/output/atomic_file.hpp"
#include "sim/output/result_file.hpp"
#include "sim/study/size/report.hpp"
#include "sim/study/size/winning_scenario.hpp"

namespace racksim::cli {
namespace {

namespace fs = std::filesystem;

sizing::Values list_of(const Arguments& arguments, std::string_view option, double most) {
  sizing::Values values;
  if (const std::optional<std::string> text = arguments.value(option)) {
    if (text->empty()) throw InputError{{fmt::format("--{}", option)}, "needs values, such as 2,4,8"};
    for (const auto item : std::views::split(*text, ','))
      values.push_back(count_in({item.begin(), item.end()}, option, one_to(most)));
  }
  return values;
}

template <class Choice>
std::optional<Choice> choice_of(const Arguments& arguments, std::string_view option,
                                std::span<const std::string_view> names) {
  const std::optional<std::string> word = arguments.value(option);
  if (!word) return std::nullopt;
  Node value = Node::scalar(*word, {fmt::format("--{}", option)});
  return static_cast<Choice>(choose(Field{&value}, {names.begin(), names.end()}, "choice"));
}

void read_replicas(const std::string& text, sizing::Options& options) {
  const Bounds bounds = one_to(real(options.most_replicas));
  const std::size_t dots = text.find("..");
  options.least_replicas = count_in(text.substr(0, dots), "replicas", bounds);
  options.most_replicas =
      count_in(dots == std::string::npos ? text : text.substr(dots + 2), "replicas", bounds);
  if (options.most_replicas < options.least_replicas)
    throw InputError{{"--replicas"}, "'{}' is not a range from low to high, such as 2..8", text};
}

sizing::Options read_options(const Arguments& arguments) {
  sizing::Options options{
      .cost =
          choice_of<sizing::Cost>(arguments, "minimise", sizing::cost_names).value_or(sizing::Cost::devices),
      .deployment = arguments.value("deployment").value_or(""),
      .systems = arguments.all("system"),
      .tensor = list_of(arguments, "tensor", 4096),
      .pipeline = list_of(arguments, "pipeline", 256),
      .data = list_of(arguments, "data", 4096),
      .expert = list_of(arguments, "expert", 4096),
      .max_batch = list_of(arguments, "max-batch", 1e6),
      .max_tokens = list_of(arguments, "max-tokens", 1e6),
      .pooling = choice_of<sizing::Pooling>(arguments, "pools", sizing::pooling_names),
      .replications = replication_count(arguments)};
  if (std::ranges::count(options.systems, "") > 0)
    throw InputError{{"--system"}, "needs the name of a preset"};
  if (const auto copies = arguments.value("max-copies"))
    options.max_copies = count_in(*copies, "max-copies", one_to(10'000));
  if (const auto replicas = arguments.value("replicas")) read_replicas(*replicas, options);
  return options;
}

void check_destination(const fs::path& destination) {
  const Origin flag{"--write"};
  if (destination.extension() != ".yaml" && destination.extension() != ".yml")
    throw InputError{flag, "'{}' will hold a scenario; end its name in .yaml", destination.string()};
  check_output_path(destination);
}

ExitStatus size(const Arguments& arguments) {
  const Catalog catalog = open_catalog(arguments);
  const fs::path input = arguments.operands.front();
  const ScenarioFile file = open_scenario(input, arguments, catalog);
  const sizing::Question question{file, file.written(), read_options(arguments)};
  const std::optional<std::string> output = checked_output(arguments, file);
  const std::optional<std::string> destination = arguments.value("write");
  if (destination) check_destination(*destination);
  refuse_input(arguments, "write", file);
  const sizing::Study study = sizing::find_size(question, experiment_of(arguments));
  print_warnings(arguments, study.warnings);
  const std::string json = sizing::size_json(study);
  std::string report = sizing::size_report(study);
  if (destination && study.winner) {
    const std::string text =
        sizing::winning_scenario(question, study.evaluations[*study.winner],
                                 arguments.value("relative-to").value_or(input.parent_path()), *destination);
    write_atomically(*destination, std::as_bytes(std::span{text}));
    report += fmt::format("\nThe winner is in {}.\n", *destination);
  } else if (destination) {
    print_warnings(arguments, {fmt::format("there is no winner, so {} was not written", *destination)});
  }
  if (output) {
    write_result_file(
        *output, {program_version(), file.seed(), file.resolved(), json, {sizing::layouts_table(study)}});
  }
  print(arguments.has("json") ? json : report);
  return slo_status(arguments, !study.winner);
}

}  // namespace

Command size_command() {
  return {"size",
          "SCENARIO",
          1,
          1,
          "Search layouts for the fewest devices, watts or dollars that meet the SLOs.",
          with_simulation_options(
              {{"minimise", "COST", "devices (the default), watts or dollars."},
               {"write", "FILE.yaml", "Write the winning scenario."},
               {"deployment", "NAME", "Which to lay out, if there are several; the others are held."},
               {"system", "PRESET", "Search this system in place of the scenario's. Repeatable.", true},
               {"max-copies", "N",
                "The most copies of a system; by default the scenario's, or 16 with --system."},
               {"replicas", "N|LOW..HIGH", "The replicas to try, in each pool."},
               {"tensor", "N,N,...", "The values of parallel.tensor to try."},
               {"pipeline", "N,N,...", "The values of parallel.pipeline to try."},
               {"data", "N,N,...", "The values of parallel.data to try."},
               {"expert", "N,N,...", "The values of parallel.expert to try."},
               {"max-batch", "N,N,...", "The values of batching.max_batch to try."},
               {"max-tokens", "N,N,...", "The values of batching.max_tokens to try."},
               {"pools", "WHEN", "Separate prefill and decode pools: never, always or either (the default)."},
               {"replications", "N", "How many seeds the winner must meet the SLOs on; by default 5."},
               {"require-slo", "", "Exit with status 1 if no layout meets the SLOs."},
               option::jobs}),
          size};
}

}  // namespace racksim::cli
