#include "sim/output/atomic_file.hpp"

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/core/error.hpp"

namespace racksim {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(int code = errno) { throw std::system_error{code, std::generic_category()}; }

[[noreturn]] void refuse(const fs::path& path, std::string_view reason) {
  throw EnvironmentError{fmt::format("cannot write '{}': {}", path.string(), reason)};
}

fs::path folder_of(const fs::path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

/// The regular file that a path leads to, which need not exist yet.
fs::path find_target(const fs::path& path) {
  const fs::file_status status = fs::status(path);  // Throws on a cycle of links.
  if (fs::is_directory(status) || !path.has_filename()) refuse(path, "give the name of a file, not a folder");
  if (fs::exists(status) && !fs::is_regular_file(status)) refuse(path, "it is not a regular file");
  if (fs::exists(status) && access(path.c_str(), W_OK) != 0) fail();
  fs::path target = path;
  while (fs::is_symlink(target)) target = target.parent_path() / fs::read_symlink(target);
  if (!fs::is_directory(folder_of(target))) {
    refuse(path, fmt::format("there is no folder '{}'", folder_of(target).string()));
  }
  return target;
}

/// A new file beside the target. Where the file system allows, it has no name until it is whole, so that
/// not even a kill leaves it behind.
class Draft {
 public:
  explicit Draft(fs::path target) : target_{std::move(target)} {
#ifdef O_TMPFILE
    if (access(descriptor_folder, X_OK) == 0) {
      descriptor_ = open(folder_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, default_mode);
    }
#endif
    if (descriptor_ >= 0) return;
    take_name([&](const char* name) {
      descriptor_ = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, default_mode);
      return descriptor_;
    });
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    close(descriptor_);
    if (!name_.empty()) unlink(name_.c_str());
  }

  [[nodiscard]] fs::path path() const {
    return name_.empty() ? fs::path{descriptor_folder} / std::to_string(descriptor_) : name_;
  }

  void fill(std::span<const std::byte> content) const {
    // Writing past this limit would raise SIGXFSZ, which kills the process.
    rlimit limit{};
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && content.size() > limit.rlim_cur) fail(EFBIG);
    while (!content.empty()) {
      const ssize_t written = write(descriptor_, content.data(), content.size());
      if (written < 0 && errno != EINTR) fail();
      if (written > 0) content = content.subspan(static_cast<std::size_t>(written));
    }
  }

  void replace_target() {
    // A file system that has no permissions refuses this, which is no reason to lose the result.
    if (struct stat old{}; stat(target_.c_str(), &old) == 0) fchmod(descriptor_, old.st_mode & ACCESSPERMS);
    if (fsync(descriptor_) != 0) fail();
    if (name_.empty()) {
      const fs::path unnamed = path();
      take_name([&](const char* name) {
        return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
      });
    }
    fs::rename(name_, target_);
    name_.clear();
  }

 private:
  static constexpr mode_t default_mode = 0666;
  static constexpr const char* descriptor_folder = "/proc/self/fd";

  /// `create` is a system call that fails with EEXIST if the name is taken.
  void take_name(const auto& create) {
    for (int attempt = 0; name_.empty(); ++attempt) {
      fs::path name = folder_of(target_) / fmt::format(".racksim-{}-{}.tmp", getpid(), attempt);
      if (create(name.c_str()) >= 0) {
        name_ = std::move(name);
      } else if (errno != EEXIST) {
        fail();
      }
    }
  }

  fs::path target_;
  fs::path name_;
  int descriptor_ = -1;
};

/// Makes a rename survive a power cut. The file is whole either way, so a refusal is not an error.
void sync_folder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

void replace_with_draft(const fs::path& path, const auto& fill) {
  try {
    const fs::path target = find_target(path);
    Draft draft{target};
    fill(draft);
    draft.replace_target();
    sync_folder(folder_of(target));
  } catch (const std::system_error& error) {
    refuse(path, error.code().message());
  }
}

}  // namespace

void check_output_path(const fs::path& path) {
  try {
    const Draft trial{find_target(path)};
  } catch (const std::system_error& error) {
    refuse(path, error.code().message());
  }
}

void check_output_folder(const fs::path& folder) {
  try {
    fs::path existing = fs::absolute(folder);
    while (!fs::exists(existing)) existing = existing.parent_path();
    const Draft trial{existing / "file"};
  } catch (const std::system_error& error) {
    refuse(folder, error.code().message());
  }
}

void write_atomically(const fs::path& path, std::span<const std::byte> content) {
  replace_with_draft(path, [&](const Draft& draft) { draft.fill(content); });
}

void write_atomically(const fs::path& path, const std::function<void(const fs::path&)>& fill) {
  replace_with_draft(path, [&](const Draft& draft) { fill(draft.path()); });
}

}  // namespace racksim
