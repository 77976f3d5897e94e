#include "sim/study/layouts/subject.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "sim/core/text.hpp"

namespace racksim::layouts {

Set given_or(const Values& given, Set usual) {
  return given.empty() ? std::move(usual) : Set{given.begin(), given.end()};
}

Subject::Subject(const ScenarioFile& scenario_file, Space given)
    : file{&scenario_file}, space{std::move(given)} {
  file->check({});
  space.deployment = chosen_entry(written(), "deployments", "deployment", space.deployment);
}

const Node& Subject::deployment() const { return *find_at(written(), {"deployments", space.deployment}); }

std::string chosen_entry(const Node& written, std::string_view section, std::string_view option,
                         const std::string& wanted) {
  std::vector<std::string> names;
  if (const Node* entries = find_at(written, {section})) {
    for (const Node& each : entries->children) {
      if (!each.is_null()) names.push_back(each.key);
    }
  }
  const Origin file{written.origin.file};
  if (names.empty()) throw InputError{file, "a search of layouts needs a {0} under '{0}s'", option};
  if (wanted.empty() && names.size() > 1)
    throw InputError{file, "the search is for one {0}; choose one of {1} with --{0}", option, join(names)};
  if (wanted.empty()) return names.front();
  if (std::ranges::count(names, wanted) == 0) {
    throw InputError{
        {fmt::format("--{}", option)}, "unknown {} '{}'; {}", option, wanted, suggest(wanted, names)};
  }
  return wanted;
}

bool names_devices(const Node& written) {
  return std::ranges::any_of(written.find("deployments")->children, [](const Node& each) {
    return find_at(each, {"devices"}) != nullptr ||
           find_at(each, {"pools", "prefill", "devices"}) != nullptr ||
           find_at(each, {"pools", "decode", "devices"}) != nullptr;
  });
}

void require_free_system(const Node& written, std::string_view option) {
  if (!names_devices(written)) return;
  throw InputError{{std::string{option}},
                   "a deployment's 'devices' name accelerators of the scenario's system as it is; remove "
                   "that key to search others"};
}

SystemChoice choose_system(const Node& written, const std::string& preset) {
  const Node* found = find_at(written, {"system"});
  const Node own = found != nullptr ? *found : Node::map();
  const Node* own_preset = own.is_scalar() ? &own : find_at(own, {"preset"});
  SystemChoice choice{own_preset != nullptr ? lower_case(own_preset->text) : "custom"};
  if (preset.empty() || (own_preset != nullptr && lower_case(preset) == choice.name)) return choice;
  const Origin flag{"--system"};
  choice = {lower_case(preset), Node::map(flag)};
  choice.system->set("preset", Node::scalar(choice.name, flag));
  for (const Node& key : own.children) {
    // These belong to the site and to its traffic, whatever the hardware.
    if (key.key == "energy_price" || key.key == "pue" || key.key == "qos") {
      choice.system->set(key.key, key);
    } else if (key.key != "preset" && key.key != "copies") {
      choice.drops_changes = true;
    }
  }
  return choice;
}

}  // namespace racksim::layouts
