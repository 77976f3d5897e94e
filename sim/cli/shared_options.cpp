#include "sim/cli/shared_options.hpp"

#include <fmt/core.h>

#include "sim/cli/console.hpp"
#include "sim/cli/option_values.hpp"
#include "sim/output/atomic_file.hpp"
#include "sim/output/result_file.hpp"

namespace racksim::cli {
namespace {

std::optional<std::filesystem::path> named_folder(const Arguments& arguments, const Option& option) {
  const std::optional<std::string> name = arguments.value(option.name);
  if (std::error_code ignored; name && !std::filesystem::is_directory(*name, ignored))
    throw InputError{{fmt::format("--{}", option.name)}, "there is no folder '{}'", *name};
  return name;
}

}  // namespace

std::vector<Option> with_simulation_options(std::vector<Option> own) {
  own.insert(own.end(), {option::set, option::seed, option::json, option::output, option::catalog,
                         option::relative_to, option::root, option::progress, option::quiet});
  return own;
}

Catalog open_catalog(const Arguments& arguments) {
  Catalog catalog;
  for (const std::string& folder : arguments.all("catalog")) catalog.add_folder(folder);
  return catalog;
}

ScenarioFile open_scenario(const std::string& file, const Arguments& arguments, const Catalog& catalog) {
  std::vector<Change> changes;
  for (const std::string& text : arguments.all("set")) changes.push_back(parse_change(text, "--set"));
  if (const auto seed = arguments.value("seed"))
    changes.push_back({"seed", Node::scalar(*seed, {"--seed"}), {"--seed"}});
  return {
      file,
      changes,
      catalog,
      {named_folder(arguments, option::relative_to), named_folder(arguments, option::root).value_or("/")}};
}

std::optional<std::string> checked_output(const Arguments& arguments) {
  std::optional<std::string> output = arguments.value("output");
  if (!output) return output;
  const std::filesystem::path extension = std::filesystem::path{*output}.extension();
  for (const char* input : {".yaml", ".yml", ".json", ".jsonl", ".csv"}) {
    if (extension != input) continue;
    throw InputError{
        {"--output"}, "'{}' is named like an input, and the result is HDF5; end its name in .h5", *output};
  }
  check_output_path(*output);
  return output;
}

std::optional<std::string> checked_output(const Arguments& arguments, const ScenarioFile& file) {
  std::optional<std::string> output = checked_output(arguments);
  refuse_input(arguments, "output", file);
  return output;
}

void refuse_input(const Arguments& arguments, std::string_view option, const ScenarioFile& file) {
  const std::optional<std::string> path = arguments.value(option);
  std::error_code ignored;
  if (!path || !std::filesystem::exists(*path, ignored) || is_hdf5(*path)) return;
  // Reading finds the traces and configs.
  if (file.sweep().empty()) file.check({});
  file.check_sweep();
  for (const std::filesystem::path& input : file.files()) {
    if (std::filesystem::equivalent(input, *path, ignored))
      throw InputError{
          {fmt::format("--{}", option)}, "'{}' is an input of this command; choose another name", *path};
  }
}

std::size_t job_count(const Arguments& arguments) { return option_count(arguments, "jobs", 4096, 0); }

Experiment experiment_of(const Arguments& arguments) {
  const std::size_t jobs = job_count(arguments);
  auto bar = progress_bar(arguments);
  return {
      jobs, std::move(bar), {.audit = arguments.has("audit"), .shortcuts = !arguments.has("no-shortcuts")}};
}

std::optional<std::size_t> draw_count(const Arguments& arguments) {
  if (arguments.has("ranges")) return option_count(arguments, "draws", 10'000, 40);
  if (arguments.has("draws")) throw InputError{{"--draws"}, "has no effect without --ranges"};
  return std::nullopt;
}

std::size_t replication_count(const Arguments& arguments) {
  return option_count(arguments, "replications", 1000, 5);
}

ExitStatus slo_status(const Arguments& arguments, bool missed) {
  return missed && arguments.has("require-slo") ? ExitStatus::slo_missed : ExitStatus::done;
}

}  // namespace racksim::cli
