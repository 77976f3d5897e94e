// Our own YAML tree: every value knows where it was written, and no two parents share a child.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/error.hpp"

namespace racksim {

struct Node {
  enum class Shape : std::uint8_t { null, scalar, list, map };
  /// Whether a null found an entry to delete when it was merged or set.
  enum class Deletion : std::uint8_t { untried, missed, hit };

  Shape shape = Shape::null;
  std::string text;              ///< A scalar without its quotes; `null` for a null that was spelt out.
  std::vector<Node> children;    ///< A list's items, or a map's entries in their written order.
  std::string key;               ///< Of a map's entry.
  Origin origin;                 ///< Of the value; `origin.key` is left empty.
  Origin key_origin;             ///< Of the key of a map's entry.
  std::filesystem::path folder;  ///< What a file path written here is relative to.
  bool overrides = false;        ///< Set by `--set` or a sweep: replaces what it would otherwise merge with.
  Deletion deletion = Deletion::untried;

  static Node scalar(std::string text, Origin origin = {});
  static Node map(Origin origin = {});
  static Node list(Origin origin = {});

  [[nodiscard]] bool is_null() const { return shape == Shape::null; }
  [[nodiscard]] bool is_scalar() const { return shape == Shape::scalar; }
  [[nodiscard]] bool is_list() const { return shape == Shape::list; }
  [[nodiscard]] bool is_map() const { return shape == Shape::map; }

  /// A map's entry; null if there is none, or if this is not a map.
  [[nodiscard]] const Node* find(std::string_view name) const;
  [[nodiscard]] Node* find(std::string_view name);
  /// Replaces the entry in place, or appends it.
  Node& set(std::string_view name, Node value);
  void erase(std::string_view name);
};

/// The value at a path of keys; null if it is missing or deleted.
const Node* find_at(const Node& root, std::initializer_list<std::string_view> keys);
/// The same value as `to_inline_yaml` writes it; empty if it is not there.
std::string text_at(const Node& root, std::initializer_list<std::string_view> keys);

/// Reads one document. `file_name` is for messages. An empty text gives a null node.
Node parse_yaml(std::string_view text, const std::string& file_name, const std::filesystem::path& folder);

/// As `parse_yaml`. A file that cannot be opened is reported at `named_at`.
Node load_yaml(const std::filesystem::path& file, const Origin& named_at);

/// Block style, with short lists and maps of scalars on one line. `parse_yaml` reads it back equal.
std::string to_yaml(const Node& node);

/// On one line, as `{dist: exponential, mean: 10 ms}`; a scalar is its text.
std::string to_inline_yaml(const Node& node);

}  // namespace racksim
