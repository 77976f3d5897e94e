#include "sim/input/yaml/tree_builder.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "sim/core/text.hpp"
#include "sim/input/files/decimal.hpp"
#include "sim/input/files/line_reader.hpp"
#include "sim/input/yaml/limits.hpp"

namespace racksim {
namespace {

/// `?` and `!` are what yaml-cpp calls a plain and a quoted value with no tag.
bool changes_nothing(std::string_view tag) {
  constexpr std::string_view standard = "tag:yaml.org,2002:";
  constexpr std::array<std::string_view, 6> types{"str", "int", "float", "bool", "map", "seq"};
  if (tag == "?" || tag == "!") return true;
  return tag.starts_with(standard) && std::ranges::find(types, tag.substr(standard.size())) != types.end();
}

/// In `{rate: 1,500/s}` the comma ends the value, and what follows it is a key that has none.
void refuse_split_number(const Node& map, const Node& key) {
  if (map.children.empty() || key.text.empty() || !is_digit(key.text.front())) return;
  const Node& before = map.children.back();
  if (before.text.empty() || !is_digit(before.text.back()) || before.origin.line != key.origin.line ||
      before.origin.column + std::ssize(before.text) + 1 != key.origin.column)
    return;
  throw InputError{before.origin, "{} has a comma; write decimals as 1.5 and thousands as 1500 or 1_500",
                   in_quotes(before.text + "," + key.text)};
}

}  // namespace

TreeBuilder::TreeBuilder(std::string_view source, std::string file_name, std::filesystem::path folder)
    : source_{source},
      file_name_{std::move(file_name)},
      folder_{std::move(folder)},
      root_{.origin = {.file = file_name_}, .folder = folder_} {}

Origin TreeBuilder::origin_of(const YAML::Mark& mark) const {
  return {.file = file_name_, .line = mark.line + 1, .column = mark.column + 1};
}

Origin TreeBuilder::unfinished() const { return open_.empty() ? latest() : open_.back().node.origin; }

void TreeBuilder::OnDocumentStart(const YAML::Mark& mark) {
  if (!finished_) return;
  throw InputError{origin_of(mark),
                   "stray text or a second document starts here; a file holds one YAML document"};
}

void TreeBuilder::OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) {
  Node node = make(Node::Shape::null, mark);
  const std::string_view written =
      source_.substr(std::min(source_.size(), static_cast<std::size_t>(mark.pos)), 4);
  if (written.starts_with('~') || lower_case(written) == "null") node.text = "null";
  add(std::move(node), anchor);
}

void TreeBuilder::OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) {
  const auto anchored = anchors_.find(anchor);
  if (anchored == anchors_.end())
    throw InputError{origin_of(mark), "an alias cannot be inside the value that it names"};
  charge(anchored->second, open_.size(), origin_of(mark));
  add(anchored->second, YAML::NullAnchor);
}

void TreeBuilder::OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                           const std::string& value) {
  Node node = make(Node::Shape::scalar, mark, tag);
  node.text = value;
  add(std::move(node), anchor, tag == "?" && value == "<<");
}

void TreeBuilder::OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                                  YAML::EmitterStyle::value /*style*/) {
  open(make(Node::Shape::list, mark, tag), anchor);
}

void TreeBuilder::OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                             YAML::EmitterStyle::value /*style*/) {
  open(make(Node::Shape::map, mark, tag), anchor);
}

Node TreeBuilder::make(Node::Shape shape, const YAML::Mark& mark, const std::string& tag) {
  latest_ = mark;
  Node node{.shape = shape, .origin = origin_of(mark), .folder = folder_};
  if (!changes_nothing(tag))
    throw InputError{node.origin, "the tag {} has no meaning here; remove it", in_quotes(tag)};
  charge(node, open_.size(), node.origin);
  return node;
}

void TreeBuilder::open(Node node, YAML::anchor_t anchor) {
  open_.push_back({.node = std::move(node), .anchor = anchor});
}

void TreeBuilder::close() {
  Open done = std::move(open_.back());
  open_.pop_back();
  if (std::optional<Node> merged = std::exchange(done.merged, std::nullopt); merged && merged->is_list()) {
    for (Node& source : merged->children) inherit(done, std::move(source));
  } else if (merged) {
    inherit(done, std::move(*merged));
  }
  add(std::move(done.node), done.anchor);
}

void TreeBuilder::add(Node node, YAML::anchor_t anchor, bool is_merge_key) {
  if (anchor != YAML::NullAnchor) {
    charge(node, open_.size(), node.origin);
    anchors_[anchor] = node;
  }
  if (open_.empty()) {
    root_ = std::move(node);
  } else if (Open& parent = open_.back(); parent.node.is_list()) {
    parent.node.children.push_back(std::move(node));
  } else if (std::optional<Node> key = std::exchange(parent.key, std::nullopt)) {
    add_value(parent, std::move(*key), std::move(node));
  } else {
    add_key(parent, std::move(node), is_merge_key);
  }
}

void TreeBuilder::charge(const Node& node, std::size_t depth, const Origin& origin) {
  if (depth > yaml_limits::depth)
    throw InputError{origin, "values are nested more than {} deep", yaml_limits::depth};
  if (++nodes_ > yaml_limits::nodes) {
    throw InputError{origin, "the file has more than {} keys and values, counting what aliases copy",
                     format_count(yaml_limits::nodes)};
  }
  text_bytes_ += node.text.size() + node.key.size();
  if (text_bytes_ > yaml_limits::text_bytes)
    throw InputError{origin, "aliases copy more than {} MiB of text", yaml_limits::text_bytes >> 20U};
  for (const Node& child : node.children) charge(child, depth + 1, origin);
}

void TreeBuilder::add_key(Open& map, Node key, bool merges) {
  if (!key.is_scalar()) throw InputError{key.origin, "a key must be a name or a number, as in 'replicas: 2'"};
  if (merges && map.merged)
    throw InputError{key.origin, "'<<' is repeated; merge several maps with '<<: [*a, *b]'"};
  if (!merges && !map.keys.insert(key.text).second) {
    throw InputError{key.origin, "the key {} is repeated; it is already on line {}", in_quotes(key.text),
                     map.node.find(key.text)->key_origin.line};
  }
  map.key = std::move(key);
  map.key_merges = merges;
}

void TreeBuilder::add_value(Open& map, Node key, Node value) {
  if (value.is_null() && value.text.empty()) refuse_split_number(map.node, key);
  // yaml-cpp places an empty value at whatever follows it, which may be many lines on.
  if (value.is_null()) value.origin = key.origin;
  if (map.key_merges) {
    map.merged = std::move(value);
    return;
  }
  value.key = std::move(key.text);
  value.key_origin = std::move(key.origin);
  map.node.children.push_back(std::move(value));
}

/// A map's own keys win over merged ones, and an earlier source over a later one.
void TreeBuilder::inherit(Open& map, Node source) {
  if (!source.is_map())
    throw InputError{source.origin, "'<<' takes a map or a list of maps, as in '<<: *defaults'"};
  for (Node& entry : source.children) {
    if (map.keys.insert(entry.key).second) map.node.children.push_back(std::move(entry));
  }
}

}  // namespace racksim
