#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/input/scenario_reader.hpp"
#include "tests/support/scratch.hpp"

namespace racksim::testing {

using Sets = std::vector<std::string>;

/// Reads YAML as the file `s.yaml`, with `--set` changes. A trace, if given, is `t.csv` beside it.
inline Scenario read_text(std::string_view yaml, const Sets& sets = {}, std::string_view trace = {}) {
  Scratch scratch;
  scratch.write("t.csv", trace);
  std::vector<Change> changes;
  changes.reserve(sets.size());
  for (const std::string& set : sets) changes.push_back(parse_change(set, "--set"));
  const Catalog catalog;
  const ScenarioFile file{scratch.write("s.yaml", yaml), changes, catalog};
  Scenario scenario = file.read();
  file.check_sweep();
  return scenario;
}

/// One request to Llama 3.1 8B on one H100.
inline constexpr std::string_view one_chat = R"(system: {preset: h100-node}
deployments:
  d: {model: llama-3.1-8b}
workloads:
  w:
    arrivals: all_at_once
    requests: 1
    input_tokens: 100
    output_tokens: 10
)";

/// One request to a server that takes 10 ms.
inline constexpr std::string_view one_job = R"(system: {preset: h100-node}
deployments:
  d: {model: {service_time: 10 ms}}
workloads:
  w: {arrivals: all_at_once, requests: 1}
)";

}  // namespace racksim::testing
