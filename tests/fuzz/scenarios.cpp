// One scenario, taken as far as `racksim check --launch` takes it. A comment `# --set PATH=VALUE` is that
// option.
#include <algorithm>
#include <sstream>

#include "sim/input/launch/launch_script.hpp"
#include "sim/input/scenario_reader.hpp"
#include "sim/run/rough_capacity/plan.hpp"
#include "tests/fuzz/fuzzing.hpp"
#include "tests/support/scratch.hpp"

namespace racksim::testing {
namespace {

namespace fs = std::filesystem;

/// One folder with the files that the seeds name. The target runs from the project's root.
struct Surroundings {
  Scratch scratch;
  Catalog catalog;

  Surroundings() {
    for (const char* folder :
         {"tests/fixtures/every-key", "scenarios/convolution", "scenarios/diagnosis", "scenarios/helios"})
      fs::copy(folder, scratch.path(), fs::copy_options::recursive | fs::copy_options::skip_existing);
    catalog.add_folder(scratch.path() / "catalog");
  }
};

bool same_values(const Node& one, const Node& other) {
  return one.shape == other.shape && one.key == other.key && (!one.is_scalar() || one.text == other.text) &&
         std::ranges::equal(one.children, other.children, same_values);
}

std::vector<Change> changes_in(std::string_view text) {
  constexpr std::string_view mark = "# --set ";
  std::vector<Change> changes;
  std::istringstream lines{std::string{text}};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(mark)) changes.push_back(parse_change(line.substr(mark.size()), "--set"));
  }
  return changes;
}

void check_scenario(std::string_view text) {
  static Surroundings around;
  const auto open = [&](std::string_view yaml, const std::vector<Change>& changes) {
    return ScenarioFile{
        around.scratch.write("fuzzed.yaml", yaml), changes, around.catalog, {.root = around.scratch.path()}};
  };
  const auto file = unless_refused([&] { return open(text, changes_in(text)); });
  if (!file) return;
  ensure(same_values(parse_yaml(to_yaml(file->written()), "written.yaml", {}), file->written()),
         "YAML reads back as it was written");

  const auto resolved = unless_refused([&] {
    const Scenario scenario = file->read();
    file->check_sweep();
    make_plan(scenario);
    for (std::size_t index = 0; index < scenario.deployments.size(); ++index)
      unless_refused([&] { return launch::launch_script(scenario, index, around.catalog); });
    return scenario.resolved();
  });
  if (resolved)
    ensure(open(*resolved, {}).read().resolved() == *resolved, "a resolved scenario resolves to itself");
}

}  // namespace
}  // namespace racksim::testing

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  racksim::testing::check_scenario(racksim::testing::as_text(data, size));
  return 0;
}
