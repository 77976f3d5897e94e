#include "sim/input/yaml/node.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

Node Node::scalar(std::string text, Origin origin) {
  return {.shape = Shape::scalar, .text = std::move(text), .origin = std::move(origin)};
}

Node Node::map(Origin origin) { return {.shape = Shape::map, .origin = std::move(origin)}; }

Node Node::list(Origin origin) { return {.shape = Shape::list, .origin = std::move(origin)}; }

const Node* Node::find(std::string_view name) const {
  const auto entry = std::ranges::find(children, name, &Node::key);
  return is_map() && entry != children.end() ? &*entry : nullptr;
}

Node* Node::find(std::string_view name) {
  const auto entry = std::ranges::find(children, name, &Node::key);
  return is_map() && entry != children.end() ? &*entry : nullptr;
}

Node& Node::set(std::string_view name, Node value) {
  if (is_null()) shape = Shape::map;
  ensure(is_map(), "only a map has entries to set");
  value.key = name;
  if (value.key_origin.file.empty()) value.key_origin = value.origin;
  Node* entry = find(value.key);
  if (entry == nullptr) return children.emplace_back(std::move(value));
  return *entry = std::move(value);
}

void Node::erase(std::string_view name) {
  if (const Node* entry = find(name)) children.erase(children.begin() + (entry - children.data()));
}

const Node* find_at(const Node& root, std::initializer_list<std::string_view> keys) {
  const Node* node = &root;
  for (const std::string_view key : keys) node = node != nullptr ? node->find(key) : nullptr;
  return node != nullptr && !node->is_null() ? node : nullptr;
}

std::string text_at(const Node& root, std::initializer_list<std::string_view> keys) {
  const Node* node = find_at(root, keys);
  return node != nullptr ? to_inline_yaml(*node) : "";
}

}  // namespace racksim
