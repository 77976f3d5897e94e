// Keys of a disaggregated deployment that reach neither pool, or only the pool that does not read them.
#include <algorithm>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/lint/lint.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim::lint {
namespace {

/// Whether a resolved pool has the value, or any part of it. Reading turns a bare name into a map that holds
/// it, and a config.json into keys that no longer name it.
bool keeps(const Node* pool, const Node& written) {
  if (pool == nullptr) return false;
  if (written.is_map()) {
    return written.children.empty() || std::ranges::any_of(written.children, [&](const Node& entry) {
             return keeps(pool->find(entry.key), entry);
           });
  }
  const auto is_it = [&](const Node& node) { return same_values(node, written); };
  return is_it(*pool) || (pool->is_map() && std::ranges::any_of(pool->children, is_it));
}

/// Whether a pool sets a value itself. One that neither the deployment nor the other pool has is no default.
bool overrides(const Node& own, const Node* other, const Node& written) {
  if (!own.is_map() || !written.is_map()) return !keeps(&own, written);
  return std::ranges::any_of(own.children, [&](const Node& entry) {
    const Node* others = other != nullptr ? other->find(entry.key) : nullptr;
    const Node* inherited = written.find(entry.key);
    if (others != nullptr && same_values(entry, *others)) return false;
    return inherited == nullptr || overrides(entry, others, *inherited);
  });
}

void check_inherited(const Linter& linter, const Node& map, const Node* prefill, const Node* decode,
                     const std::string& path) {
  const auto below = [](const Node* pool, const Node& entry) {
    return pool != nullptr ? pool->find(entry.key) : nullptr;
  };
  for (const Node& entry : map.children) {
    // Reading rewrites the paths of files, so these cannot be compared.
    const Node* name = entry.is_map() ? entry.find("base") : &entry;
    const bool names_file = name != nullptr && lower_case(name->text).ends_with(".json");
    // These leave a pool's engine once they have been applied.
    const bool applied = entry.key == "cases" || entry.key == "moe_backend";
    if (entry.is_null() || entry.key == "pools" || names_file || applied) continue;
    const std::string key = fmt::format("{}.{}", path, entry.key);
    if (keeps(below(prefill, entry), entry) || keeps(below(decode, entry), entry)) {
      if (entry.is_map()) check_inherited(linter, entry, below(prefill, entry), below(decode, entry), key);
    } else {
      linter.idle(key, "both pools replace it", {"pools"});
    }
  }
}

void check_pair(const Linter& linter, const DeploymentSpec& decode, const std::string& path) {
  const std::string first = path + ".pools.prefill";
  const std::string second = path + ".pools.decode";
  if (decode.llm()->cold_start && linter.find(first + ".cold_start")->text == "false")
    linter.idle(second + ".cold_start", "only a step with a prompt stalls");
  // Whether the pool has a value that is neither the other pool's nor inherited.
  const auto has_own = [&](const std::string& pool, const std::string& other_pool, const std::string& key) {
    const Node* own = linter.find(pool + key);
    const Node* other = linter.find(other_pool + key);
    if (own == nullptr || (other != nullptr && same_values(*own, *other))) return false;
    const Node* written = linter.find(path + key);
    return written == nullptr || overrides(*own, other, *written);
  };
  check_inherited(linter, *linter.find(path), linter.find(first), linter.find(second), path);
  if (has_own(first, second, ".speculation"))
    linter.idle(first + ".speculation", "only the decode pool drafts tokens");
  const auto caches = [&](const std::string& owner) {
    const Node* flag = linter.find(owner + ".kv_cache.prefix_cache");
    return flag != nullptr && lower_case(flag->text) == "true";
  };
  if (caches(second) && !(caches(path) && caches(first)))
    linter.idle(second + ".kv_cache.prefix_cache", "only the prefill pool looks prefixes up");
  for (const AdmissionSpec& policy : decode.admission) {
    const Node* named = linter.find(second + ".admission." + policy.name);
    const std::string key = named != nullptr && named->is_map() ? ".admission." + policy.name : ".admission";
    if (policy.scope == Scope::deployment && has_own(second, first, key))
      linter.idle(second + key, "a policy of deployment scope has the prefill pool's settings");
  }
}

}  // namespace

void check_pools(const Linter& linter) {
  for (const DeploymentSpec& spec : linter.scenario->deployments) {
    if (spec.role == Role::decode)
      check_pair(linter, spec, "deployments." + spec.name.substr(0, spec.name.find('.')));
  }
}

}  // namespace racksim::lint
