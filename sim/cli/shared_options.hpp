// The options that several commands have in common.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sim/cli/command.hpp"
#include "sim/study/experiment.hpp"

namespace racksim::cli {

namespace option {

inline constexpr Option set{"set", "PATH=VALUE",
                            "Replace the value at a dotted path; the value is YAML. Repeatable.", true};
inline constexpr Option seed{"seed", "N", "Replace the scenario's seed."};
inline constexpr Option json{"json", "", "Print one JSON object and nothing else."};
inline constexpr Option output{"output,o", "FILE.h5", "Write the results to an HDF5 file."};
inline constexpr Option catalog{"catalog", "DIR",
                                "Add the entries in DIR/KIND/NAME.yaml to the catalog. Repeatable.", true};
inline constexpr Option quiet{"quiet", "", "Show no progress and no warnings."};
inline constexpr Option progress{"progress", "",
                                 "Write progress as lines such as 'progress: 0.25', for another program."};
inline constexpr Option relative_to{"relative-to", "DIR",
                                    "Take file paths in the scenario from DIR, not from its own folder."};
inline constexpr Option root{"root", "DIR",
                             "Find the files that the scenario names by absolute paths under DIR."};
inline constexpr Option jobs{"jobs,j", "N", "Run on N threads; by default one for each core."};
inline constexpr Option replications{"replications", "N",
                                     "How many seeds the intervals come from; by default 5."};
inline constexpr Option draws{"draws", "N", "With --ranges, draw all the figures N times; by default 40."};
inline constexpr Option require_slo{"require-slo", "", "Exit with status 1 if an SLO is missed."};

}  // namespace option

/// A command's own options, and then those of every command that simulates a scenario.
std::vector<Option> with_simulation_options(std::vector<Option> own);

Catalog open_catalog(const Arguments& arguments);

/// With `--set`, `--seed`, `--relative-to` and `--root` applied.
ScenarioFile open_scenario(const std::string& file, const Arguments& arguments, const Catalog& catalog);

/// The file named by `-o`, once it is known that it can be written.
std::optional<std::string> checked_output(const Arguments& arguments);
/// The same for a command that reads a scenario, which must not lose one of its files.
std::optional<std::string> checked_output(const Arguments& arguments, const ScenarioFile& file);

/// Refuses the path that an option names if it is one of the files that the scenario reads.
void refuse_input(const Arguments& arguments, std::string_view option, const ScenarioFile& file);

/// 0 if `--jobs` is not given.
std::size_t job_count(const Arguments& arguments);

/// On `--jobs` threads, with a progress bar that lasts as long as it does.
Experiment experiment_of(const Arguments& arguments);

/// Nothing without `--ranges`.
std::optional<std::size_t> draw_count(const Arguments& arguments);

std::size_t replication_count(const Arguments& arguments);

ExitStatus slo_status(const Arguments& arguments, bool missed);

}  // namespace racksim::cli
