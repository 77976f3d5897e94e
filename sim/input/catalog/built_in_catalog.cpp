#include "sim/input/catalog/built_in_catalog.hpp"

#include <fmt/core.h>

#include "sim/input/values/map_reader.hpp"

namespace racksim {
namespace {

/// Takes one node and its descendants from the front of `rest`.
void unpack(BuiltInFile& rest, const std::string& file, Node& node) {
  const PackedNode& packed = rest.nodes.front();
  node.shape = static_cast<Node::Shape>(packed.shape);
  node.key = rest.texts.substr(0, packed.key_bytes);
  node.text = rest.texts.substr(packed.key_bytes, packed.text_bytes);
  node.origin = {file, packed.line, packed.column};
  if (packed.key_line > 0) node.key_origin = {file, packed.key_line, packed.key_column};
  rest.nodes = rest.nodes.subspan(1);
  rest.texts.remove_prefix(packed.key_bytes + packed.text_bytes);
  node.children.resize(packed.children);
  for (Node& child : node.children) unpack(rest, file, child);
}

}  // namespace

Node BuiltInFile::tree() const {
  BuiltInFile rest = *this;
  Node root;
  unpack(rest, fmt::format("{}{}", built_in_prefix, path), root);
  return root;
}

}  // namespace racksim
