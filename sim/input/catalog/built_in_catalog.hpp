// The files of scenarios/catalog. The build parses them and compiles their trees in, so that the binary runs
// from anywhere and starts at once.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "sim/input/yaml/node.hpp"

namespace racksim {

/// A `Node` without pointers, which would have to be relocated at every start.
struct PackedNode {
  std::uint32_t shape = 0;
  std::uint32_t children = 0;  ///< They follow it, each with its own.
  std::uint32_t key_bytes = 0;
  std::uint32_t text_bytes = 0;
  int line = 0;
  int column = 0;
  int key_line = 0;
  int key_column = 0;
};

struct BuiltInFile {
  std::string_view path;  ///< Below scenarios/catalog, such as `devices/h100.yaml`.
  std::span<const PackedNode> nodes;
  std::string_view texts;  ///< Each node's key and text in turn.

  /// As `parse_yaml` gives it.
  [[nodiscard]] Node tree() const;
};

std::span<const BuiltInFile> built_in_files();

}  // namespace racksim
