// Run by the build, in scenarios/catalog: prints the definition of `built_in_files` for the files named.
#include <cstdio>
#include <span>
#include <string>

#include <fmt/core.h>

#include "sim/input/yaml/node.hpp"

namespace {

void print_nodes(const racksim::Node& node, std::string& texts) {
  fmt::print("{{{},{},{},{},{},{},{},{}}},\n", static_cast<int>(node.shape), node.children.size(),
             node.key.size(), node.text.size(), node.origin.line, node.origin.column, node.key_origin.line,
             node.key_origin.column);
  texts += node.key + node.text;
  for (const racksim::Node& child : node.children) print_nodes(child, texts);
}

void print_definition(std::span<char*> paths) {
  fmt::print(
      "#include \"sim/input/catalog/built_in_catalog.hpp\"\n"
      "std::span<const racksim::BuiltInFile> racksim::built_in_files() {{\n");
  std::string files;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    std::string texts;
    fmt::print("static constexpr PackedNode nodes_{}[] = {{\n", index);
    print_nodes(racksim::load_yaml(paths[index], {}), texts);
    fmt::print("}};\n");
    files += fmt::format("{{\"{}\", nodes_{}, R\"yaml({})yaml\"}},\n", paths[index], index, texts);
  }
  fmt::print("static constexpr BuiltInFile files[] = {{\n{}}};\nreturn files;\n}}\n", files);
}

}  // namespace

int main(int count, char** arguments) {
  try {
    print_definition({arguments + 1, arguments + count});
    return 0;
  } catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 1;
  }
}
