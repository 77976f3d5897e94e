#include "sim/input/deployment/engine_reader.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sim/core/mapped.hpp"
#include "sim/core/text.hpp"
#include "sim/input/deployment/engine_keys.hpp"
#include "sim/input/values/date.hpp"
#include "sim/input/values/entry_keys.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim {
namespace {

EngineSpec read_engine_keys(const Field& field, std::string name, const Catalog& catalog) {
  EngineSpec engine{std::move(name)};
  MapReader map{field, engine_section()};
  engine.calibrated_on = read_calibrated_on(map);
  if (static_cast<MemoryRule>(map.choice("memory_rule")) != MemoryRule::static_share)
    map.fill("memory_share", "90%");
  read_bound_keys(engine_keys(engine), map, catalog);
  return engine;
}

std::vector<Field> cases_of(const Field& engine) {
  Node* cases = engine.node->find("cases");
  return cases == nullptr || cases->is_null() ? std::vector<Field>{} : engine.child(*cases).named_entries();
}

/// Every condition is read, so that a bad one is an error whatever the use.
bool case_holds(const Field& when, const EngineUse& use, std::string_view moe_backend,
                const Catalog& catalog) {
  MapReader map{when, engine_condition_section()};
  const std::vector<std::string> architectures =
      read_entry_names(map, "architectures", catalog, "architectures");
  const double memory = use.device->memory.value;
  const std::optional<Date> before = date_if_given(map, "before");
  const std::array met{
      architectures.empty() || std::ranges::count(architectures, use.device->architecture.name) > 0,
      memory >= map.number_if_given("memory_from").value_or(0),
      memory < map.number_if_given("memory_below").value_or(HUGE_VAL),
      !before || (use.release && *use.release < *before),
      !map.has("speculation") || map.flag("speculation") == use.speculates,
      !map.has("data_parallel") || map.flag("data_parallel") == use.data_parallel,
      !map.has("block_scales") || map.flag("block_scales") == use.block_scales,
      !map.has("moe_backend") || lower_case(map.field("moe_backend").text()) == moe_backend};
  return std::ranges::all_of(met, std::identity{});
}

/// Empty for the engine's usual one. Any other must have a case, or naming it would change nothing.
std::string moe_backend_of(const Field& engine, const EngineUse& use) {
  MapReader map{engine, engine_section()};
  if (!use.has_experts) map.refuse("moe_backend", "has no effect on a model without experts");
  if (!map.has("moe_backend")) return "";
  const Field named = map.field("moe_backend");
  std::string backend = lower_case(named.text());
  const std::map<std::string, bool> known = moe_backends(*engine.node);
  if (known.empty()) named.fail("this engine has figures for only its usual backend");
  if (!known.contains(backend)) {
    named.fail("this engine has no figures for '{}'; {}", backend,
               suggest(backend, mapped(known, [](const auto& each) { return each.first; })));
  }
  if (!known.at(backend))
    named.fail("has no effect, since the engine states every key that this backend would set");
  return backend;
}

/// Whether or not it will hold.
void check_case(const Field& engine, const Field& changes, const Catalog& catalog) {
  if (changes.node->origin.file.starts_with(built_in_prefix)) return;
  const MapReader checked{changes, engine_section()};
  for (const char* name : {"base", "cases", "moe_backend"}) {
    if (Node* found = changes.node->find(name)) changes.child(*found).fail("cannot depend on a case");
  }
  Node changed = *engine.node;
  for (const Node& change : changes.node->children) changed.set(change.key, change);
  read_engine_keys({&changed, changes.path}, "", catalog);
}

}  // namespace

EngineSpec read_engine(const Field& field, const Catalog& catalog) {
  EngineSpec engine = read_engine_keys(field, inherited_name(field, catalog, "engines"), catalog);
  for (const Field& each : cases_of(field))
    check_case(field, MapReader{each, engine_case_section()}.field("set"), catalog);
  return engine;
}

std::map<std::string, bool> moe_backends(const Node& engine) {
  std::map<std::string, bool> backends;
  const Node* cases = engine.find("cases");
  if (cases == nullptr) return backends;
  for (const Node& each : cases->children) {
    const Node* changes = each.find("set");
    if (const Node* name = find_path(each, "when.moe_backend"))
      backends.emplace(lower_case(name->text), changes != nullptr && !changes->children.empty());
  }
  return backends;
}

EngineSpec apply_engine_cases(const Field& field, const EngineUse& use, const Catalog& catalog) {
  const std::string moe_backend = moe_backend_of(field, use);
  std::vector<Node> changes;
  for (const Field& each : cases_of(field)) {
    MapReader map{each, engine_case_section()};
    if (case_holds(map.field("when"), use, moe_backend, catalog))
      std::ranges::copy(map.field("set").node->children, std::back_inserter(changes));
  }
  field.node->erase("cases");
  // A null, so that a stored pool, which states every key, does not inherit the name from its deployment
  // again.
  if (!moe_backend.empty()) field.node->set("moe_backend", Node{.text = "null", .origin = field.origin()});
  for (const Node& change : changes) field.node->set(change.key, change);
  const Node* base = field.node->find("base");
  return read_engine_keys(field, base != nullptr && base->is_scalar() ? base->text : "custom", catalog);
}

std::vector<std::string> changed_llm_keys(EngineSpec engine, const Catalog& catalog) {
  Node entry = catalog.has("engines", engine.name) ? Node::scalar(engine.name) : Node::map();
  EngineSpec base = read_engine({&entry}, catalog);
  const BoundKeys own = engine_keys(engine);
  const BoundKeys usual = engine_keys(base);
  std::vector<std::string> names;
  for (std::size_t index = 0; index < own.size(); ++index) {
    const auto differs = [&]<class Pointer>(const Pointer& value) {
      return *value != *std::get<Pointer>(usual[index].field);
    };
    if ((own[index].traits & BoundKey::llm_only) != 0 && std::visit(differs, own[index].field))
      names.emplace_back(own[index].declared.name);
  }
  return names;
}

const Section& engine_section() {
  static const Section section = [] {
    EngineSpec unused;
    Section made{"engine",
                 "A deployment's `engine`: a name from `racksim catalog engines`, or a map. The defaults are "
                 "those of a typical engine; `ideal` has no costs.",
                 {base_key(), calibrated_on_key(),
                  key::nested("cases", no_default,
                              "Named changes to the keys below for some devices, releases or layouts, "
                              "applied in order. A key that you write overrides those of the base's cases."),
                  key::text("moe_backend", no_default,
                            "The MoE kernel backend, which one of the engine's cases names, such as "
                            "TensorRT-LLM's `trtllm`; by default its usual one.")}};
    std::ranges::copy(declarations_of(engine_keys(unused)), std::back_inserter(made.keys));
    return made;
  }();
  return section;
}

const Section& engine_case_section() {
  static const Section section{"engine case",
                               "One of an engine's `cases`.",
                               {key::nested("when", required, "Conditions, which must all hold."),
                                key::nested("set", required, "Keys of the engine.")}};
  return section;
}

const Section& engine_condition_section() {
  static const Section section{
      "engine condition",
      "The `when` of an engine's case.",
      {key::nested("architectures", no_default, "The device has one of these architectures."),
       key::quantity("memory_from", Dimension::size, positive, no_default,
                     "The device has at least this much memory."),
       key::quantity("memory_below", Dimension::size, positive, no_default,
                     "The device has less than this much memory."),
       key::text("before", no_default, "The deployment's `software` is a date before this one."),
       key::flag("speculation", no_default, "Whether the deployment uses speculative decoding."),
       key::flag("data_parallel", no_default, "Whether the deployment has experts and several DP ranks."),
       key::flag("block_scales", no_default, "Whether the weights are block-scaled FP8."),
       key::text("moe_backend", no_default, "The engine's `moe_backend` has this value.")}};
  return section;
}

std::vector<Parameter> engine_fitted_keys() {
  EngineSpec unused;
  return declarations_of(engine_keys(unused), BoundKey::fitted);
}

}  // namespace racksim
