#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace racksim {

/// Whether a regular file begins as result files do.
inline bool is_hdf5(const std::filesystem::path& path) {
  constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(signature.size(), '\0');
  std::ifstream{path, std::ios::binary}.read(start.data(), std::ssize(start));
  return start == signature;
}

}  // namespace racksim
