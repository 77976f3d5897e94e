#pragma once

#include <initializer_list>
#include <string_view>

#include "sim/input/yaml/node.hpp"

namespace racksim {

/// The value at a path of keys; null if it is missing or deleted.
inline const Node* find_at(const Node& root, std::initializer_list<std::string_view> keys) {
  const Node* node = &root;
  for (const std::string_view key : keys) node = node != nullptr ? node->find(key) : nullptr;
  return node != nullptr && !node->is_null() ? node : nullptr;
}

}  // namespace racksim
