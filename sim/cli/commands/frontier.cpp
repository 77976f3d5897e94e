#include "sim/study/frontier/frontier.hpp"

#include <filesystem>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/cli/console.hpp"
#include "sim/cli/layout_options.hpp"
#include "sim/cli/option_values.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/cli/sweep_options.hpp"
#include "sim/output/result_file.hpp"
#include "sim/study/frontier/shards.hpp"

namespace racksim::cli {
namespace {

using Contenders = std::deque<frontier::Contender>;

frontier::Options frontier_options(const Arguments& arguments) {
  constexpr std::size_t usual_devices = 72;
  frontier::Options options{space_of(arguments), presets_of(arguments),
                            arguments.value("workload").value_or("")};
  options.space.max_devices =
      static_cast<std::int64_t>(option_count(arguments, "max-devices", 4096, usual_devices));
  return options;
}

/// Nothing is overwritten, so no file of an earlier frontier can pass for one of this.
void make_empty_folder(const std::filesystem::path& folder) {
  std::error_code error;
  if (std::filesystem::exists(folder, error) &&
      !(std::filesystem::is_directory(folder, error) && std::filesystem::is_empty(folder, error)))
    throw InputError{{"--write"}, "'{}' is there already; name a new or an empty folder", folder.string()};
  std::filesystem::create_directories(folder, error);
  if (error) throw EnvironmentError{fmt::format("{}: cannot be made: {}", folder.string(), error.message())};
}

Json search_shard(const Contenders& contenders, sweep::Shard shard, const Experiment& experiment) {
  std::vector<std::size_t> own;
  for (std::size_t index = shard.number - 1; index < contenders.size(); index += shard.count)
    own.push_back(index);
  Json fronts(contenders.size(), Json());
  for (std::size_t done = 0; done < own.size(); ++done) {
    fronts[own[done]] = frontier::search_front(
        contenders[own[done]],
        experiment.stage(real(done) / real(own.size()), real(done + 1) / real(own.size())));
  }
  return fronts;
}

void refuse_if_nothing_fits(const Json& document, const std::string& file) {
  std::string reasons;
  for (const Json& front : document["fronts"]) {
    if (!front["points"].empty() || !front["nearest_miss"].is_null()) return;
    reasons +=
        fmt::format("\n  on {}, {}", front["name"].get<std::string>(), front["why_empty"].get<std::string>());
  }
  throw InputError{{file}, "there is no front; raise --max-devices or widen the search" + reasons};
}

ExitStatus run_frontier(const Arguments& arguments) {
  const Catalog catalog = open_catalog(arguments);
  ScenarioFile file = open_scenario(arguments.operands.front(), arguments, catalog);
  add_axes(arguments, file);
  const frontier::Options options = frontier_options(arguments);
  const Contenders contenders = frontier::contenders_of(file, options);
  if (arguments.has("plan")) return print_plan(arguments, file, contenders.size());
  const std::optional<std::string> output = checked_output(arguments, file);
  const std::optional<std::string> folder = arguments.value("write");
  if (arguments.has("shard")) {
    if (!output || folder || arguments.has("from") || arguments.has("require-slo"))
      throw InputError{
          {"--shard"},
          "needs -o, and leaves --write and --require-slo to the command that joins the shards with --from"};
    frontier::write_shard(*output, program_version(), contenders,
                          search_shard(contenders, chosen_shard(arguments), experiment_of(arguments)));
    return ExitStatus::done;
  }
  if (folder) make_empty_folder(*folder);
  Json document = frontier::frontier_document(
      contenders, arguments.has("from")
                      ? frontier::read_shards(arguments.all("from"), program_version(), contenders)
                      : search_shard(contenders, {}, experiment_of(arguments)));
  refuse_if_nothing_fits(document, arguments.operands.front());
  if (folder) frontier::write_points(contenders, document, *folder);
  print_warnings(arguments, document["warnings"].get<std::vector<std::string>>());
  const std::string json = json_text(document);
  if (output)
    write_result_file(*output, {program_version(),
                                file.seed(),
                                to_yaml(file.written()),
                                json,
                                {frontier::frontier_table(document)}});
  print(arguments.has("json")
            ? json
            : frontier::frontier_report(document) +
                  (folder ? fmt::format("Their scenarios and launch scripts are in {}.\n", *folder) : ""));
  return slo_status(arguments, std::ranges::any_of(document["fronts"], [](const Json& front) {
                      return front["points"].empty() || !front["nearest_miss"].is_null();
                    }));
}

}  // namespace

Command frontier_command() {
  return {
      "frontier",
      "SCENARIO",
      1,
      1,
      "Search layouts for the front of throughput against each user's speed, with watts and dollars.",
      with_simulation_options(with_space_options(
          {{"system", "PRESET", "A front for this system, in place of the scenario's. Repeatable.", true},
           {"vary", "PATH=[V1, V2]", "A front for each value. Repeatable.", true},
           {"max-devices", "N", "The most devices of a layout; by default 72."},
           {"write", "DIR", "Write each point's scenario and launch script to a new folder."},
           {"workload", "NAME", "Whose lengths, SLO and deployment, if there are several."},
           {"require-slo", "", "Exit with status 1 if nothing on some front meets the SLO."},
           {"shard", "I/N", "Search every Nth front, as part I of N, into the file of -o."},
           {"from", "SHARD.h5", "Search nothing, and take the fronts from shards. Repeatable.", true},
           {"plan", "", "Search nothing; print as JSON the number of fronts and the files that they read."},
           option::jobs})),
      run_frontier};
}

}  // namespace racksim::cli
