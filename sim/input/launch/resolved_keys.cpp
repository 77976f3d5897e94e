#include "sim/input/launch/resolved_keys.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "sim/core/text.hpp"
#include "sim/input/deployment/deployment_reader.hpp"
#include "sim/input/deployment/exchange_reader.hpp"
#include "sim/input/deployment/llm_serving_reader.hpp"
#include "sim/input/deployment/software_reader.hpp"
#include "sim/input/launch/dialects.hpp"
#include "sim/input/values/quantity.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim::launch {
namespace {

constexpr std::array keys_of_a_scenario{"devices", "class", "reserved", "admission", "kernel_times"};

bool needs_scenario(const std::string& key) { return std::ranges::count(keys_of_a_scenario, key) > 0; }

/// As `85%` and `0.85` are.
bool same_number(const Node& one, const Node& other) {
  return std::ranges::any_of(std::array{Dimension::share, Dimension::count}, [&](Dimension dimension) {
    try {
      return parse_quantity(one.text, dimension, {}) == parse_quantity(other.text, dimension, {});
    } catch (const InputError&) {
      return false;
    }
  });
}

bool same_meaning(const Node& one, const Node& other) {
  if (one.is_scalar() && other.is_scalar()) return same_values(one, other) || same_number(one, other);
  if (!one.is_map() || !other.is_map()) return same_values(one, other);
  const auto is_in_other = [&](const Node& entry) {
    const Node* found = other.find(entry.key);
    return entry.is_null() || (found != nullptr && same_meaning(entry, *found));
  };
  const auto is_in_one = [&](const Node& entry) {
    return entry.is_null() || find_at(one, {entry.key}) != nullptr;
  };
  return std::ranges::all_of(one.children, is_in_other) && std::ranges::all_of(other.children, is_in_one);
}

/// A change for each key of each of the deployment's maps, after a null for each that only `start` has.
std::vector<Change> every_change(const Node& start, const Node& resolved) {
  std::vector<Change> changes;
  for (const Node& key : start.children) {
    const Node* wanted = resolved.find(key.key);
    if (wanted == nullptr) changes.push_back({key.key, {}, {}});
    for (const Node& inner : key.children) {
      if (wanted != nullptr && wanted->find(inner.key) == nullptr)
        changes.push_back({key.key + "." + inner.key, {}, {}});
    }
  }
  for (const Node& key : resolved.children) {
    if (needs_scenario(key.key)) continue;
    if (!key.is_map() || key.key == "memory") {
      changes.push_back({key.key, key, {}});
      continue;
    }
    for (const Node& inner : key.children) changes.push_back({key.key + "." + inner.key, inner, {}});
  }
  std::ranges::sort(changes, {}, &Change::path);
  // Changes are tried in order, and one is dropped more readily once those that its default follows are gone.
  for (const char* last : {"batching.* kv_cache.* exchange.*", "decode_exchange.*"})
    std::ranges::stable_partition(changes, [&](const Change& change) { return !fits(last, change.path); });
  return changes;
}

/// Drops those of `count` changes from `first` without which `suffice` holds, by halves. Returns how many
/// stay.
std::ptrdiff_t drop_idle(std::vector<Change>& changes, std::ptrdiff_t first, std::ptrdiff_t count,
                         const auto& suffice) {
  if (count == 0) return 0;
  std::vector<Change> fewer{changes.begin(), changes.begin() + first};
  fewer.insert(fewer.end(), changes.begin() + first + count, changes.end());
  if (suffice(fewer)) {
    changes = std::move(fewer);
    return 0;
  }
  if (count == 1) return 1;
  const std::ptrdiff_t kept = drop_idle(changes, first, count / 2, suffice);
  return kept + drop_idle(changes, first + kept, count - count / 2, suffice);
}

bool resolves_to(const Node& keys, const Node& target, const std::shared_ptr<const DeviceSpec>& device,
                 const Catalog& catalog) {
  try {
    return same_meaning(resolve_keys(keys, device, catalog), target);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Node resolve_keys(Node keys, const std::shared_ptr<const DeviceSpec>& device, const Catalog& catalog) {
  for (const char* name : keys_of_a_scenario) keys.erase(name);
  const Topology no_topology;
  Context context{.catalog = &catalog};
  DeploymentDraft draft =
      std::move(read_deployment({&keys, ""}, no_topology, {}, {.has_deadline = {true}}, context).front());
  if (draft.spec.llm() == nullptr) Field{keys.find("model"), "model"}.fail("is not an LLM");
  draft.spec.device = device;
  read_software(draft, no_topology, context);
  read_block_size(draft);
  // A library that is the default within a scale-up domain is so across several too, if it works there.
  choose_exchanges(draft, /*crosses_network=*/false, context);
  return keys;
}

void apply_change(Node& keys, const Change& change) {
  const std::size_t dot = change.path.find('.');
  const std::string head = change.path.substr(0, dot);
  if (Node* named = keys.find(head);
      named != nullptr && dot < change.path.size() && fits("*exchange runtime", head))
    Field{named, head}.expand_bare_name("base");
  const bool deletes = change.value.is_null() && find_path(keys, change.path) != nullptr;
  set_path(keys, change.path, change.value, change.origin);
  if (!deletes) return;
  Node* owner = dot < change.path.size() ? keys.find(head) : &keys;
  owner->erase(dot < change.path.size() ? change.path.substr(dot + 1) : head);
}

std::vector<Change> changes_between(const Node& start, const Node& resolved,
                                    const std::shared_ptr<const DeviceSpec>& device, const Catalog& catalog) {
  const Node target = resolve_keys(resolved, device, catalog);
  const auto suffice = [&](std::span<const Change> changes) {
    Node keys = start;
    for (const Change& change : changes) apply_change(keys, change);
    return resolves_to(keys, target, device, catalog);
  };
  std::vector<Change> changes = every_change(start, resolved);
  ensure(suffice(changes), "resolved keys resolve to themselves");
  // A base is idle only once the keys that it would give are gone.
  for (std::ptrdiff_t before = 0; before != std::ssize(changes);) {
    before = std::ssize(changes);
    drop_idle(changes, 0, before, suffice);
  }
  for (const char* name : keys_of_a_scenario) {
    const Node* own = find_at(resolved, {name});
    const Node* usual = target.find(name);
    if (own != nullptr && (usual == nullptr || !same_values(*own, *usual)))
      changes.push_back({name, *own, {}});
  }
  return changes;
}

Node with_moe_backend(Node resolved, const std::shared_ptr<const DeviceSpec>& device,
                      const Catalog& catalog) {
  const Node& engine = catalog.entry("engines", text_at(resolved, {"engine", "base"}), {}).body;
  const Node* cases = engine.find("cases");
  if (cases == nullptr) return resolved;
  for (const Node& each : cases->children) {
    const Node* backend = find_path(each, "when.moe_backend");
    const Node* figures = each.find("set");
    if (backend == nullptr || figures == nullptr) continue;
    Node named = resolved;
    Node& own = *named.find("engine");
    for (const Node& figure : figures->children) {
      if (const Node* value = own.find(figure.key); value != nullptr && same_values(*value, figure))
        own.erase(figure.key);
    }
    own.set("moe_backend", *backend);
    if (resolves_to(named, resolve_keys(resolved, device, catalog), device, catalog)) return named;
  }
  return resolved;
}

}  // namespace racksim::launch
