#include "sim/study/calibrate/entry_file.hpp"

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/catalog/built_in_catalog.hpp"

namespace racksim::calibrate {
namespace {

Node built_in(const std::string& path) {
  for (const BuiltInFile& file : built_in_files()) {
    if (file.path == path) return file.tree();
  }
  return Node::map();
}

bool is_block(const Node& node) { return node.is_map() && node.find("value") == nullptr; }

/// A figure replaces another whole, with its range and its note.
void lay_over(Node& below, const Node& above) {
  for (const Node& entry : above.children) {
    Node* other = below.find(entry.key);
    if (other != nullptr && other->is_scalar() && is_block(entry)) Field{other}.expand_bare_name("base");
    if (other != nullptr && is_block(*other) && is_block(entry) && entry.find("base") == nullptr) {
      lay_over(*other, entry);
    } else {
      below.set(entry.key, entry);
    }
  }
}

/// The entry, its base, and so on.
std::vector<std::string> lineage_of(const Catalog& catalog, std::string_view kind, const std::string& name) {
  constexpr std::size_t deepest = 16;
  std::vector<std::string> names{name};
  while (names.size() <= deepest) {
    const Node whole = whole_entry(catalog, kind, names.back());
    if (whole.find("base") == nullptr) break;
    names.push_back(lower_case(whole.find("base")->text));
  }
  return names;
}

}  // namespace

Node whole_entry(const Catalog& catalog, std::string_view kind, const std::string& name) {
  const CatalogEntry& entry = catalog.entry(kind, name, {});
  Node whole = built_in(fmt::format("{}/{}.yaml", kind, name));
  if (entry.built_in) return whole;
  Node own = load_yaml(entry.body.origin.file, {.key = "--catalog"});
  const Node* base = own.find("base");
  if (base == nullptr || lower_case(base->text) != name) return own;
  own.erase("base");
  lay_over(whole, own);
  return whole;
}

Node entry_to_amend(const Catalog& catalog, std::string_view kind, const std::string& name) {
  // A built-in entry sees only built-in bases, and so would miss a fit of its base.
  Node whole = whole_entry(catalog, kind, name);
  if (whole.find("base") != nullptr) return whole;
  const CatalogEntry& entry = catalog.entry(kind, name, {});
  if (!entry.built_in) return load_yaml(entry.body.origin.file, {.key = "--catalog"});
  Node amendment = Node::map();
  if (!entry.description.empty()) amendment.set("description", Node::scalar(entry.description));
  amendment.set("base", Node::scalar(name));
  return amendment;
}

int depth_of(const Catalog& catalog, std::string_view kind, const std::string& name) {
  return static_cast<int>(lineage_of(catalog, kind, name).size()) - 1;
}

std::string entry_that_states(const Catalog& catalog, std::string_view kind, const std::string& name,
                              std::string_view key) {
  for (const std::string& each : lineage_of(catalog, kind, name)) {
    if (whole_entry(catalog, kind, each).find(key) != nullptr) return each;
  }
  return name;
}

std::string first_lost(const Node& old, const Node& replacement) {
  if (!is_block(old)) return {};
  for (const Node& entry : old.children) {
    if (entry.key == "base") continue;
    const Node* kept = replacement.find(entry.key);
    if (kept == nullptr) return entry.key;
    if (const std::string lost = first_lost(entry, *kept); !lost.empty()) return entry.key + "." + lost;
  }
  return {};
}

}  // namespace racksim::calibrate
