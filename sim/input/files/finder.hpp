// Where the files that a scenario names are found, and which have been asked for. Threads may share it.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

namespace racksim {

struct FileSearch {
  /// What paths in the scenario's own file are relative to, in place of its folder.
  std::optional<std::filesystem::path> relative_to;
  /// What absolute paths are under, for files that were copied from another machine.
  std::filesystem::path root = "/";
};

class FileFinder {
 public:
  explicit FileFinder(FileSearch search = {}) : search_{std::move(search)} {}

  [[nodiscard]] const FileSearch& search() const { return search_; }

  /// The file that is meant where `written` stands in a file whose paths are relative to `folder`.
  std::filesystem::path find(const std::filesystem::path& folder, const std::filesystem::path& written) {
    std::filesystem::path file =
        written.is_absolute() ? search_.root / written.relative_path() : folder / written;
    note(file);
    return file;
  }

  void note(const std::filesystem::path& file) {
    const std::scoped_lock lock{mutex_};
    found_.insert(file);
  }

  [[nodiscard]] std::set<std::filesystem::path> found() const {
    const std::scoped_lock lock{mutex_};
    return found_;
  }

 private:
  FileSearch search_;
  mutable std::mutex mutex_;
  std::set<std::filesystem::path> found_;
};

}  // namespace racksim
