#pragma once

#include <span>
#include <string_view>

namespace racksim {

struct BuiltInFile {
  std::string_view path;  ///< Below scenarios/catalog, such as `devices/h100.yaml`.
  std::string_view text;
};

/// The build compiles these in, so that the binary runs from anywhere.
std::span<const BuiltInFile> built_in_files();

}  // namespace racksim
