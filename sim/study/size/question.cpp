#include "sim/study/size/question.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/text.hpp"

namespace racksim::sizing {
namespace {

std::string chosen_deployment(const Node& written, const std::string& wanted) {
  std::vector<std::string> names;
  if (const Node* deployments = find_at(written, {"deployments"})) {
    for (const Node& each : deployments->children) {
      if (!each.is_null()) names.push_back(each.key);
    }
  }
  const Origin file{written.origin.file};
  if (names.empty()) throw InputError{file, "size needs a deployment to lay out"};
  if (wanted.empty() && names.size() > 1) {
    throw InputError{file,
                     "size lays out one deployment and holds the others; choose one of {} "
                     "with --deployment",
                     join(names)};
  }
  if (wanted.empty()) return names.front();
  if (std::ranges::count(names, wanted) == 0)
    throw InputError{{"--deployment"}, "unknown deployment '{}'; {}", wanted, suggest(wanted, names)};
  return wanted;
}

}  // namespace

Question::Question(const ScenarioFile& scenario_file, Node tree, Options given)
    : file{&scenario_file}, written{std::move(tree)}, options{std::move(given)} {
  file->check({});
  options.deployment = chosen_deployment(written, options.deployment);
  if (names_devices() && (options.max_copies || !options.systems.empty())) {
    throw InputError{{options.max_copies ? "--max-copies" : "--system"},
                     "a deployment's 'devices' name accelerators of the scenario's system as it is; remove "
                     "that key to search others"};
  }
}

const Node& Question::deployment() const { return *find_at(written, {"deployments", options.deployment}); }

bool Question::names_devices() const {
  return std::ranges::any_of(written.find("deployments")->children, [](const Node& each) {
    return find_at(each, {"devices"}) != nullptr ||
           find_at(each, {"pools", "prefill", "devices"}) != nullptr ||
           find_at(each, {"pools", "decode", "devices"}) != nullptr;
  });
}

}  // namespace racksim::sizing
