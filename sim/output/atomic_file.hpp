// Writing a file so that its path holds either the old content or the whole new one, whatever goes wrong.
// A reader that has the old file open keeps it. A symbolic link is followed, and stays a link.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>

namespace racksim {

/// Throws an EnvironmentError if `write_atomically` could not write there now. Changes nothing.
void check_output_path(const std::filesystem::path& path);
/// The same, for files in a folder that is made when they are written.
void check_output_folder(const std::filesystem::path& folder);

/// A replaced file keeps its permissions. Throws an EnvironmentError, and then leaves nothing behind.
void write_atomically(const std::filesystem::path& path, std::span<const std::byte> content);
/// The same, for content too long to hold. `fill` writes it to the path that it is given, and may throw a
/// `std::system_error`.
void write_atomically(const std::filesystem::path& path,
                      const std::function<void(const std::filesystem::path& draft)>& fill);

}  // namespace racksim
