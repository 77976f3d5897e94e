#include "sim/input/yaml/merge.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "models/neural/weight_format.hpp"
#include "sim/core/text.hpp"
#include "sim/input/files/line_reader.hpp"
#include "sim/input/yaml/limits.hpp"

namespace racksim {
namespace {

using Deletion = Node::Deletion;

/// Under `key`, a bare name is short for `{entry: name}`.
struct ShortForm {
  std::string_view key;
  std::string_view entry;
};

constexpr std::array<ShortForm, 16> short_forms{{
    {"queue", "order"},
    {"collectives", "base"},
    {"model", "base"},
    {"type", "base"},
    {"engine", "base"},
    {"architecture", "base"},
    {"convolution", "base"},
    {"link", "base"},
    {"system", "preset"},
    {"routing", "policy"},
    {"batching", "policy"},
    {"admission", "policy"},
    {"arrivals", "process"},
    {"precision", "weights"},
    {"weights", "format"},
    {"stored_precision", "format"},
}};

/// A key whose value decides what the other keys of its map mean.
struct Choice {
  std::string_view key;
  bool adding_changes;  ///< Whether giving it to a map that had none is a change.
};

constexpr std::array<Choice, 6> choices{{{"policy", true},
                                         {"base", true},
                                         {"dist", true},
                                         {"preset", true},
                                         {"process", false},
                                         {"kind", false}}};

/// Leaves alone anything that is not a bare name with a longer form.
void expand_bare_name(Node& node) {
  if (!node.is_scalar()) return;
  const Node name = node;
  for (const auto& [key, entry] : short_forms) {
    if (key != node.key) continue;
    node.shape = Node::Shape::map;
    node.text.clear();
    node.set(entry, name);
  }
  if (node.key != "precision") return;
  const auto* word = std::ranges::find(precision_names, lower_case(name.text));
  if (word != precision_names.end() && sets_kv_cache(static_cast<Precision>(word - precision_names.begin())))
    node.set("kv", name);
}

bool holds(const Node& map, std::string_view key) { return find_at(map, {key}) != nullptr; }

bool holds_only_maps(const Node& node) {
  return node.is_map() && std::ranges::all_of(node.children, [](const Node& entry) {
           return entry.is_map() || entry.is_null();
         });
}

/// Some keys take maps of several forms, which have nothing to inherit from one another.
bool changes_form(const Node& base, const Node& overlay) {
  constexpr std::array<std::string_view, 4> model_forms{"service_time", "batch_times", "ops", "miopen_log"};
  if (base.key == "model") {
    return std::ranges::any_of(model_forms,
                               [&](auto form) { return holds(overlay, form) && !holds(base, form); });
  }
  // A weight format's scales and activations are not another's.
  if (holds(overlay, "format") && (holds(base, "bits") || holds(base, "activations"))) return true;
  return base.key == "admission" && holds_only_maps(overlay) &&
         std::ranges::any_of(overlay.children, &Node::is_map) && !holds_only_maps(base);
}

bool changes_choice(const Node& base, const Node& overlay) {
  return std::ranges::any_of(choices, [&](const Choice& choice) {
    // Only a name is a choice: a map under `base` is a deployment or a case that the user called so.
    const Node* chosen = overlay.find(choice.key);
    if (chosen == nullptr || !chosen->is_scalar()) return false;
    const Node* before = base.find(choice.key);
    if (before == nullptr || !before->is_scalar()) return choice.adding_changes;
    return lower_case(before->text) != lower_case(chosen->text);
  });
}

void replace(Node& old, Node value) {
  if (old.is_null() && value.is_map() && !old.key.empty()) value.overrides = true;
  if (value.is_null() && value.deletion != Deletion::hit)
    value.deletion = old.is_null() ? old.deletion : Deletion::hit;
  value.key = std::move(old.key);
  if (value.key_origin.file.empty()) value.key_origin = value.origin;
  old = std::move(value);
}

std::vector<std::string> split_path(std::string_view path, const Origin& origin) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= path.size();) {
    const std::size_t end = std::min(path.find('.', start), path.size());
    parts.emplace_back(trimmed(path.substr(start, end - start)));
    start = end + 1;
    if (parts.back().empty() || parts.size() > yaml_limits::depth)
      throw InputError{origin, "{} is not a path, such as deployments.chat.replicas", in_quotes(path)};
  }
  return parts;
}

Node* list_item(Node& list, const std::string& part) {
  const auto index = parse_plain<std::size_t>(part);
  return index && index < list.children.size() ? &list.children[*index] : nullptr;
}

/// Where `part` leads from `node`, made a copy of `missing` if it is not there; null if it cannot be.
Node* step_into(Node& node, const std::string& part, const Node& missing, const Origin& origin) {
  if (node.is_list()) return list_item(node, part);
  Node change = Node::map(origin);
  change.set(part, missing);
  if (node.is_null() || (node.is_scalar() && changes_form(node, change))) replace(node, std::move(change));
  expand_bare_name(node);
  if (!node.is_map()) return nullptr;
  Node* entry = node.find(part);
  return entry != nullptr ? entry : &node.set(part, missing);
}

std::string why_no_entry(const Node& node) {
  if (node.is_scalar()) return fmt::format("the single value {}; set it as a whole", in_quotes(node.text));
  return fmt::format("a list of {}, numbered from 0", counted(std::ssize(node.children), "item"));
}

void set_folder(Node& node, const std::filesystem::path& folder) {
  node.folder = folder;
  for (Node& child : node.children) set_folder(child, folder);
}

Node load_chain(const std::filesystem::path& file, const Origin& named_at, FileFinder& finder,
                std::vector<std::filesystem::path>& chain) {
  for (const std::filesystem::path& earlier : chain) {
    if (std::error_code ignored; std::filesystem::equivalent(earlier, file, ignored))
      throw InputError{named_at, "'{}' extends itself, directly or through other files", earlier.string()};
  }
  if (chain.size() > yaml_limits::extended_files) {
    throw InputError{named_at, "a chain of extends may be at most {} files long",
                     yaml_limits::extended_files};
  }
  chain.push_back(file);

  Node node = load_yaml(file, named_at);
  if (node.is_null())
    throw InputError{{.file = file.string()}, "the file is empty; expected keys such as 'system:'"};
  if (!node.is_map()) throw InputError{node.origin, "expected a map, with keys such as 'system:'"};
  if (const auto& folder = finder.search().relative_to; folder && chain.size() == 1)
    set_folder(node, *folder);
  const Node* extends = node.find("extends");
  if (extends == nullptr) return node;

  Origin origin = extends->origin;
  origin.key = "extends";
  if (!extends->is_scalar() || extends->text.empty())
    throw InputError{origin, "expected the path of one file"};
  Node base = load_chain(finder.find(extends->folder, extends->text), origin, finder, chain);
  node.erase("extends");
  merge_into(base, std::move(node));
  return base;
}

}  // namespace

void merge_into(Node& base, Node overlay) {
  const bool may_merge = overlay.is_map() && !overlay.overrides && !changes_form(base, overlay);
  if (may_merge) expand_bare_name(base);
  if (!may_merge || !base.is_map()) {
    replace(base, std::move(overlay));
    return;
  }
  if (changes_choice(base, overlay)) base.children.clear();
  for (Node& entry : overlay.children) {
    if (Node* inherited = base.find(entry.key)) {
      merge_into(*inherited, std::move(entry));
    } else {
      if (entry.is_null() && entry.deletion != Deletion::hit) entry.deletion = Deletion::missed;
      base.children.push_back(std::move(entry));
    }
  }
  // A problem with the map as a whole is best shown where it was last touched.
  base.origin = std::move(overlay.origin);
  base.key_origin = std::move(overlay.key_origin);
  base.folder = std::move(overlay.folder);
}

void drop_nulls(Node& node) {
  if (node.is_map()) std::erase_if(node.children, [](const Node& entry) { return entry.is_null(); });
  for (Node& child : node.children) drop_nulls(child);
}

bool same_values(const Node& one, const Node& other) {
  if (one.shape != other.shape) return false;
  if (!one.is_map()) {
    return lower_case(one.text) == lower_case(other.text) &&
           std::ranges::equal(one.children, other.children, same_values);
  }
  const auto is_in_other = [&](const Node& entry) {
    const Node* found = other.find(entry.key);
    return entry.is_null() || (found != nullptr && same_values(entry, *found));
  };
  const auto is_in_one = [&](const Node& entry) { return entry.is_null() || holds(one, entry.key); };
  return std::ranges::all_of(one.children, is_in_other) && std::ranges::all_of(other.children, is_in_one);
}

void set_path(Node& root, std::string_view dotted_path, Node value, const Origin& origin) {
  const std::vector<std::string> parts = split_path(dotted_path, origin);
  Node empty_map = Node::map(origin);
  empty_map.folder = value.folder;
  value.overrides = true;
  if (value.is_null()) value.deletion = Deletion::missed;  // Until `replace` finds an entry there.
  value.key_origin = origin;

  Node* node = &root;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Node* next = step_into(*node, parts[i], i + 1 == parts.size() ? value : empty_map, origin);
    if (next == nullptr) {
      const std::string reached = join({parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(i)}, ".");
      throw InputError{origin, "cannot set {}: {} is {}", in_quotes(dotted_path), in_quotes(reached),
                       why_no_entry(*node)};
    }
    node = next;
  }
  replace(*node, std::move(value));
}

const Node* find_path(const Node& root, std::string_view path) {
  const std::size_t dot = path.find('.');
  const Node* child = root.find(path.substr(0, dot));
  return child == nullptr || dot == std::string_view::npos ? child : find_path(*child, path.substr(dot + 1));
}

void put_path(Node& root, std::string_view path, Node value) {
  const std::size_t dot = path.find('.');
  if (dot == std::string_view::npos) {
    root.set(path, std::move(value));
    return;
  }
  Node* child = root.find(path.substr(0, dot));
  if (child == nullptr || !child->is_map()) child = &root.set(path.substr(0, dot), Node::map(value.origin));
  put_path(*child, path.substr(dot + 1), std::move(value));
}

Node load_with_extends(const std::filesystem::path& file, FileFinder& finder) {
  finder.note(file);
  std::vector<std::filesystem::path> chain;
  return load_chain(file, {}, finder, chain);
}

Node load_with_extends(const std::filesystem::path& file) {
  FileFinder finder;
  return load_with_extends(file, finder);
}

}  // namespace racksim
