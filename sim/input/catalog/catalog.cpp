#include "sim/input/catalog/catalog.hpp"

#include <algorithm>
#include <mutex>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim {
namespace {

constexpr int deepest_inheritance = 16;

std::string address(std::string_view kind, std::string_view name) {
  return fmt::format("{}/{}", kind, lower_case(name));
}

std::string built_in_file(std::string_view name) { return fmt::format("{}{}.yaml", built_in_prefix, name); }

/// Lines and columns, by file.
using Places = std::map<std::string, std::set<std::pair<int, int>>>;

void collect_places(const Node& node, Places& places) {
  if (node.is_scalar()) places[node.origin.file].emplace(node.origin.line, node.origin.column);
  for (const Node& child : node.children) collect_places(child, places);
}

/// Writes a null for each inherited key that an override replaced away, so that the resolved scenario,
/// which still names its base, does not inherit that key again.
void record_deletions(const Node& inherited, Node& merged) {
  if (!inherited.is_map() || !merged.is_map()) return;
  for (const Node& entry : inherited.children) {
    if (Node* kept = merged.find(entry.key)) {
      record_deletions(entry, *kept);
    } else {
      merged.set(entry.key, Node{.text = "null", .origin = merged.origin});
    }
  }
}

/// A key outranks the cases that it inherits, though not those beside it.
void drop_outranked_cases(Node& body, const Node& changes) {
  Node* cases = body.find("cases");
  if (cases == nullptr) return;
  for (Node& each : cases->children) {
    if (Node* set = each.find("set"))
      std::erase_if(set->children, [&](const Node& key) { return changes.find(key.key) != nullptr; });
  }
}

/// Merges `changes` over `body`, in place of `changes`.
void lay_over(Node body, Node& changes, std::string_view discriminator) {
  body.children.insert(body.children.begin(), *changes.find(discriminator));
  drop_outranked_cases(body, changes);
  const Node inherited = body;
  body.key = changes.key;
  body.origin = changes.origin;
  body.key_origin = changes.key_origin;
  changes.overrides = false;
  merge_into(body, std::move(changes));
  record_deletions(inherited, body);
  changes = std::move(body);
}

}  // namespace

Catalog::Catalog() {
  for (const BuiltInFile& file : built_in_files()) {
    const std::string_view name = file.path.substr(0, file.path.rfind('.'));
    if (name.find('/') != std::string_view::npos) built_in_.emplace(name, &file);
    if (name != "sources") continue;
    const Node sources = file.tree();
    for (const Node& source : sources.children) citations_.emplace(source.key, source.text);
  }
}

void Catalog::add_folder(const std::filesystem::path& folder) {
  const Origin flag{.key = "--catalog"};
  std::error_code failure;
  const std::size_t before = own_.size();
  loaded_ = std::make_shared<Loaded>();
  for (const auto& file : std::filesystem::recursive_directory_iterator{folder, failure}) {
    const std::filesystem::path& path = file.path();
    const std::string extension = lower_case(path.extension().string());
    const std::string kind = lower_case(path.parent_path().filename().string());
    // Jupyter and macOS keep hidden copies beside what a user edits.
    const bool hidden = path.filename().string().starts_with('.') || kind == ".ipynb_checkpoints";
    if (hidden || (extension != ".yaml" && extension != ".yml")) continue;
    if (std::ranges::find(catalog_kinds, kind) == catalog_kinds.end()) {
      throw InputError{{path.string()},
                       "a catalog file belongs in a folder named for its kind; " +
                           suggest(kind, {catalog_kinds.begin(), catalog_kinds.end()})};
    }
    if (const auto [other, added] = own_.emplace(address(kind, path.stem().string()), path); !added) {
      throw InputError{{path.string()}, fmt::format("has the same name as {}", other->second.string())};
    }
  }
  if (failure)
    throw InputError{flag, fmt::format("cannot read '{}': {}", folder.string(), failure.message())};
  if (own_.size() == before)
    throw InputError{flag, fmt::format("'{}' holds no file such as devices/NAME.yaml", folder.string())};
}

std::vector<std::string> Catalog::names(std::string_view kind) const {
  const std::string prefix = address(kind, "");
  std::set<std::string> found;
  const auto collect = [&](const auto& entries) {
    for (const auto& [name, content] : entries) {
      if (name.starts_with(prefix)) found.insert(name.substr(prefix.size()));
    }
  };
  collect(built_in_);
  collect(own_);
  return {found.begin(), found.end()};
}

bool Catalog::has(std::string_view kind, std::string_view name) const {
  return built_in_.contains(address(kind, name)) || own_.contains(address(kind, name));
}

const CatalogEntry& Catalog::entry(std::string_view kind, std::string_view name,
                                   const Origin& named_at) const {
  const std::string known = known_name(kind, name, named_at);
  const std::string where = address(kind, known);
  const std::scoped_lock lock{loaded_->mutex};
  if (const auto found = loaded_->entries.find(where); found != loaded_->entries.end()) return found->second;
  return loaded_->entries.emplace(where, load(kind, known, !own_.contains(where), 0)).first->second;
}

std::optional<std::string> Catalog::inherit(const Field& field, std::string_view kind,
                                            std::string_view discriminator) const {
  field.expand_bare_name(discriminator);
  Node* named = field.node->find(discriminator);
  if (named == nullptr || named->is_null()) return std::nullopt;
  const Field name = field.child(*named);
  const CatalogEntry& found = entry(kind, name.text(), name.origin());
  named->text = found.name;
  lay_over(found.body, *field.node, discriminator);
  return found.name;
}

Catalog Catalog::with(std::string_view kind, std::string_view name, std::string path,
                      std::string value) const {
  Catalog changed = *this;
  changed.loaded_ = std::make_shared<Loaded>();
  changed.changes_[address(kind, name)][std::move(path)] = std::move(value);
  return changed;
}

std::string Catalog::known_name(std::string_view kind, std::string_view name, const Origin& named_at) const {
  if (has(kind, name)) return lower_case(name);
  const std::string hint = suggest(name, names(kind));
  const std::string all = hint.ends_with('?') ? " The catalog has: " + join(names(kind)) : "";
  throw InputError{named_at, fmt::format("unknown {} '{}'; {}{}",
                                         kind == "libraries" ? "library" : kind.substr(0, kind.size() - 1),
                                         name, hint, all)};
}

std::vector<Estimate> Catalog::estimates_in(const Node& resolved) const {
  Places places;
  collect_places(resolved, places);
  std::vector<Estimate> estimates;
  const auto collect = [&](const std::string& where, const std::string& file, bool built_in) {
    const auto found = places.find(file);
    if (found == places.end()) return;
    const CatalogEntry entry = read_file(where, built_in);
    for (const Figure& figure : entry.figures) {
      if (figure.range.empty() ||
          !found->second.contains({figure.node.origin.line, figure.node.origin.column}))
        continue;
      Estimate estimate{where.substr(0, where.find('/')),
                        entry.name,
                        figure.path,
                        figure.value(),
                        figure.range.front(),
                        figure.range.back()};
      if (estimate.moves_at(-1) || estimate.moves_at(1)) estimates.push_back(std::move(estimate));
    }
  };
  for (const auto& [where, path] : own_) collect(where, path.string(), false);
  for (const auto& [where, file] : built_in_) collect(where, built_in_file(where), true);
  return estimates;
}

CatalogEntry Catalog::read_file(const std::string& where, bool built_in) const {
  CatalogEntry entry{.name = where.substr(where.find('/') + 1), .built_in = built_in};
  entry.body = built_in ? built_in_.at(where)->tree() : load_yaml(own_.at(where), {.key = "--catalog"});
  const Field root{&entry.body, ""};
  if (!entry.body.is_map()) root.fail("a catalog entry is a map of keys");
  if (Node* description = entry.body.find("description")) entry.description = root.child(*description).text();
  entry.body.erase("description");
  take_figures(root, entry.figures);
  return entry;
}

CatalogEntry Catalog::load(std::string_view kind, const std::string& name, bool built_in, int depth) const {
  const std::string where = address(kind, name);
  CatalogEntry entry = read_file(where, built_in);
  const Field root{&entry.body, ""};
  if (const auto changes = changes_.find(where); changes != changes_.end()) {
    for (const auto& [path, value] : changes->second) {
      Node change = Node::map(entry.body.origin);
      set_path(change, path, Node::scalar(value, entry.body.origin), entry.body.origin);
      merge_into(entry.body, std::move(change));
      if (const auto figure = std::ranges::find(entry.figures, path, &Figure::path);
          figure != entry.figures.end())
        figure->node = Node::scalar(value, figure->node.origin);
    }
  }

  const std::string_view discriminator = kind == "systems" ? "preset" : "base";
  Node* named = entry.body.find(discriminator);
  if (named == nullptr) return entry;
  const Field base_field = root.child(*named);
  const std::string base_name = known_name(kind, base_field.text(), base_field.origin());
  // An entry that names itself as its base changes the built-in one that it hides.
  const bool base_built_in = built_in || base_name == name || !own_.contains(address(kind, base_name));
  if (depth == deepest_inheritance || (base_built_in && !built_in_.contains(address(kind, base_name)))) {
    base_field.fail("the entry inherits from itself, or through over 16 bases");
  }
  CatalogEntry base = load(kind, base_name, base_built_in, depth + 1);
  lay_over(std::move(base.body), entry.body, discriminator);
  entry.body.erase(discriminator);
  drop_nulls(entry.body);
  for (Figure& figure : base.figures) {
    const Node* now = &entry.body;
    for (const auto part : std::views::split(figure.path, '.')) {
      if (now != nullptr) now = now->find({part.begin(), part.end()});
    }
    const bool restated = std::ranges::find(entry.figures, figure.path, &Figure::path) != entry.figures.end();
    if (!restated && now != nullptr && to_inline_yaml(*now) == figure.value())
      entry.figures.push_back(std::move(figure));
  }
  return entry;
}

void Catalog::take_figures(const Field& field, std::vector<Figure>& figures) const {
  if (!field.node->is_map()) return;
  if (field.node->find("value") == nullptr) {
    for (Node& child : field.node->children) take_figures(field.child(child), figures);
    return;
  }
  MapReader map{field, figure_section()};
  Node value = *map.field("value").node;
  map.choice("status");
  std::vector<std::string> sources;
  for (const auto part :
       std::views::split(std::string_view{map.field("source").text()}, std::string_view{"; "})) {
    const std::string source{part.begin(), part.end()};
    sources.push_back(citations_.contains(source) ? citations_.at(source) : source);
  }
  figures.push_back({field.path, value, map.field("status").text(), join(sources, "; "),
                     map.has("note") ? map.field("note").text() : ""});
  if (map.has("range")) {
    check_range(map.field("range"), value);
    for (const Field& end : map.field("range").items()) figures.back().range.push_back(end.text());
  }
  value.key = field.node->key;
  value.key_origin = field.node->key_origin;
  *field.node = std::move(value);
}

const Section& figure_section() {
  static const Section section{
      "figure",
      "In a catalog file, any value may be written as a map that says where it comes from.",
      {key::nested("value", required, "The value, as a scenario would write it."),
       key::choice("status", {"published", "measured", "estimated"}, required,
                   "Stated by its maker, found by measurement, or reasoned without either."),
       key::text("source", required,
                 "A citation, or the keys of built-in ones with semicolons between; for an estimate, its "
                 "reasoning."),
       key::nested("range", no_default, "`[low, high]`: what it may really be, for [`--ranges`](ranges.md)."),
       key::text("note", no_default, "How the value follows from the source.")}};
  return section;
}

}  // namespace racksim
