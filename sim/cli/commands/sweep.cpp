#include "sim/study/sweep/sweep.hpp"

#include <filesystem>
#include <set>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/cli/commands/sweep_output.hpp"
#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/core/text.hpp"
#include "sim/output/json.hpp"
#include "sim/study/sweep/shards.hpp"

namespace racksim::cli {
namespace {

using sweep::Journal;

sweep::Shard chosen_shard(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value("shard");
  if (!text) return {};
  const std::size_t slash = text->find('/');
  const sweep::Shard shard{parse_plain<std::size_t>(text->substr(0, slash)).value_or(0),
                           parse_plain<std::size_t>(text->substr(slash + 1)).value_or(0)};
  if (slash == std::string::npos || shard.number < 1 || shard.number > shard.count)
    throw InputError{{"--shard"}, "'{}' is not I/N with I from 1 to N, such as 2/8", *text};
  return shard;
}

Journal open_journal(const Arguments& arguments, const std::optional<std::string>& output,
                     sweep::SweepHeader header) {
  if (!output) return Journal::temporary(scratch_folder(output), std::move(header));
  const std::filesystem::path path = Journal::path_for(*output);
  const bool exists = std::filesystem::exists(path);
  if (!exists && arguments.has("resume") && arguments.has("shard")) {
    if (std::optional<Journal> finished = finished_shard(*output, header, scratch_folder(output)))
      return std::move(*finished);
  }
  if (!exists && arguments.has("resume"))
    print_warnings(arguments, {fmt::format("--resume: there is no {}, so every point runs", path.string())});
  if (exists && !arguments.has("resume"))
    throw InputError{{path.string()},
                     "holds the points of an unfinished sweep; add --resume to go on, or remove it"};
  return Journal::durable(path, std::move(header));
}

void warn_of_overridden_options(const Arguments& arguments, const Sweep& sweep) {
  std::set<std::string> varied;
  for (const std::string& text : arguments.all("vary")) {
    if (const std::string path = parse_change(text, "--vary").path; !varied.insert(path).second)
      print_warnings(arguments, {fmt::format("--vary: {} is given twice, and the last list holds", path)});
  }
  for (const std::vector<Change>& axis : sweep.axes) varied.insert(axis.front().path);
  for (const std::string& text : arguments.all("set")) {
    if (const std::string path = parse_change(text, "--set").path; varied.contains(path))
      print_warnings(
          arguments,
          {fmt::format("--set: {} has no effect, since the sweep varies it; narrow it with --vary", path)});
  }
}

ExitStatus print_plan(const Arguments& arguments, const ScenarioFile& file, const Experiment& reading) {
  for (const char* option : {"output", "resume", "shard", "requests", "require-slo"}) {
    if (arguments.has(option)) throw InputError{{"--plan"}, "runs nothing; leave out --{}", option};
  }
  Json json = json_document("sweep_plan");
  json["points"] = sweep::plan_sweep(file, program_version(), {}, reading).points;
  for (const std::filesystem::path& each : file.files())
    json["files"].push_back(std::filesystem::absolute(each).string());
  print(json_text(json));
  return ExitStatus::done;
}

ExitStatus run_sweep(const Arguments& arguments) {
  const Catalog catalog = open_catalog(arguments);
  ScenarioFile file = open_scenario(arguments.operands.front(), arguments, catalog);
  for (const std::string& text : arguments.all("vary")) file.add_axis(parse_change(text, "--vary"));
  if (file.sweep().empty()) {
    throw InputError{{arguments.operands.front()},
                     "there is nothing to sweep; add a 'sweep' block, or pass --vary 'PATH=[V1, V2]'"};
  }
  warn_of_overridden_options(arguments, file.sweep());
  const Experiment reading{job_count(arguments)};
  if (arguments.has("plan")) return print_plan(arguments, file, reading);
  const std::optional<std::string> output = checked_output(arguments, file);
  if (arguments.has("resume") && !output)
    throw InputError{{"--resume"},
                     "goes on from the journal beside a result file; add the same -o as before"};
  if (arguments.has("requests") && !output)
    throw InputError{{"--requests"}, "adds a table to the result file; name one with -o"};

  sweep::SweepHeader header = sweep::plan_sweep(file, program_version(), chosen_shard(arguments), reading);
  header.requests = arguments.has("requests");
  Journal journal = open_journal(arguments, output, std::move(header));
  complete_sweep(journal, file, experiment_of(arguments));
  return output_sweep(arguments, journal, output);
}

}  // namespace

Command sweep_command() {
  return {"sweep",
          "SCENARIO",
          1,
          1,
          "Run every point of the scenario's `sweep` and of --vary.",
          with_simulation_options(
              {{"vary", "PATH=[V1, V2]",
                "Add an axis to the grid, or replace the one with this path. Repeatable.", true},
               {"resume", "", "Run only the points that an interrupted sweep with the same -o left."},
               {"shard", "I/N", "Run every Nth point, as part I of N, for `merge`."},
               {"requests", "", "Also keep a row for each request of each point."},
               {"plan", "", "Run nothing; print as JSON the number of points and the files that they read."},
               option::jobs,
               option::require_slo}),
          run_sweep};
}

}  // namespace racksim::cli
