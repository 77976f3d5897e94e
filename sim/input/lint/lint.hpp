// Warnings about a scenario that is valid, but probably not what its author meant. They are drawn from the
// resolved tree, in which a default and a written value look alike, so a value that is the default never gets
// one, and a resolved scenario gets the same as its source.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <unordered_map>

#include "sim/input/scenario.hpp"
#include "sim/input/values/context.hpp"

namespace racksim::lint {

/// Adds to the context's warnings. `root` is the resolved tree of `scenario`.
void check(const Node& root, const Scenario& scenario, Context& context);

/// What the rules share.
struct Linter {
  const Node* root = nullptr;
  const Scenario* scenario = nullptr;
  Context* context = nullptr;
  /// By path, the entries of the top-level maps, since a map may have thousands.
  std::unordered_map<std::string, const Node*> entries;

  /// Null if the dotted path is absent or was deleted.
  [[nodiscard]] const Node* find(std::string_view path) const;
  void warn(const std::string& path, std::string_view problem) const;
  /// Whether the sweep has one of the words, as a value or as part of a path.
  [[nodiscard]] bool sweeps(std::initializer_list<std::string_view> words) const;
  /// Says that a key has no effect, unless the sweep varies what could give it one.
  void idle(const std::string& path, std::string_view why,
            std::initializer_list<std::string_view> unless_swept = {}) const;
};

void check_idle_keys(const Linter& linter);
void check_deletions(const Linter& linter);
void check_pools(const Linter& linter);
void check_faults(const Linter& linter);
void check_numbers(const Linter& linter);

}  // namespace racksim::lint
