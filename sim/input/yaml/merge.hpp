// How one YAML tree changes another: `extends`, presets, `--set` and sweeps.
//
// A bare name is short for a map, by its key: `routing: random` is `routing: {policy: random}`. It is
// expanded when a change reaches into it. A null deletes, but stays in the tree until `drop_nulls`, so that
// it also deletes from a preset that the tree is laid over later.
#pragma once

#include <filesystem>
#include <string_view>

#include "sim/core/error.hpp"
#include "sim/input/files/finder.hpp"
#include "sim/input/yaml/node.hpp"

namespace racksim {

/// Maps merge key by key; lists, scalars, nulls and nodes marked `overrides` replace. A map that chooses
/// another `policy`, `process`, `dist`, `kind`, `preset` or `base` inherits nothing. A map that takes the
/// place of a null is marked `overrides`, so that what the null deleted stays deleted.
void merge_into(Node& base, Node overlay);

/// Removes the null entries of every map. A list keeps its null items, since their positions matter.
void drop_nulls(Node& node);

/// Whether two trees say the same, whatever their letter case, the order of their keys and their nulls.
bool same_values(const Node& one, const Node& other);

/// Replaces the value at a path such as `workloads.users.arrivals.steps.0.rate`, and marks it `overrides`.
/// Missing maps on the way are made, with `origin`.
void set_path(Node& root, std::string_view dotted_path, Node value, const Origin& origin);

/// These two go through maps alone, and `put_path` makes those on the way.
const Node* find_path(const Node& root, std::string_view path);
void put_path(Node& root, std::string_view path, Node value);

/// The file's map, laid over the files that it `extends`, without that key.
Node load_with_extends(const std::filesystem::path& file, FileFinder& finder);
Node load_with_extends(const std::filesystem::path& file);

}  // namespace racksim
