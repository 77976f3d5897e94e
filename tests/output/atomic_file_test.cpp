#include "sim/output/atomic_file.hpp"

#include <doctest/doctest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/core/error.hpp"
#include "tests/output/files.hpp"
#include "tests/support/scratch.hpp"

namespace racksim::atomic_file_test {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;
using testing::contents;
using testing::entry_count;
using testing::Scratch;

void write_text(const fs::path& path, std::string_view text) {
  write_atomically(path, std::as_bytes(std::span{text}));
}

void check_refused(const fs::path& path, const char* reason) {
  CHECK_THROWS_WITH_AS(check_output_path(path), Contains(reason), EnvironmentError);
  CHECK_THROWS_WITH_AS(write_text(path, "new"), Contains(reason), EnvironmentError);
}

/// Permissions do not bind root, so a test run as root gives that up for a while.
class OrdinaryUser {
 public:
  OrdinaryUser() {
    if (is_root_) REQUIRE(setresuid(nobody, nobody, 0) == 0);
  }
  OrdinaryUser(const OrdinaryUser&) = delete;
  OrdinaryUser& operator=(const OrdinaryUser&) = delete;
  ~OrdinaryUser() {
    if (is_root_ && setresuid(0, 0, 0) != 0) std::abort();
  }

 private:
  static constexpr uid_t nobody = 65534;
  bool is_root_ = geteuid() == 0;
};

TEST_CASE("checking a path leaves the folder as it was") {
  Scratch scratch;
  const fs::path old = scratch.write("old", "old");
  check_output_path(old);
  check_output_path(scratch.path() / "new");
  CHECK(entry_count(scratch.path()) == 1);
  CHECK(contents(old) == "old");
}

TEST_CASE("a replaced file keeps its permissions, and whoever has it open keeps the old content") {
  Scratch scratch;
  const fs::path path = scratch.write("result", "old");
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::permissions(path, mode);
  std::ifstream notebook{path};
  write_text(path, "new");
  std::string seen;
  notebook >> seen;
  CHECK(seen == "old");
  CHECK(contents(path) == "new");
  CHECK(fs::status(path).permissions() == mode);
  CHECK(entry_count(scratch.path()) == 1);
}

TEST_CASE("the longest name that a folder allows can be written") {
  Scratch scratch;
  write_text(scratch.path() / std::string(255, 'n'), "new");
  CHECK(contents(scratch.path() / std::string(255, 'n')) == "new");
  check_refused(scratch.path() / std::string(256, 'n'), "too long");
}

TEST_CASE("links are followed, also to a file that does not exist yet") {
  Scratch scratch;
  fs::create_directory(scratch.path() / "runs");
  fs::create_symlink("runs/second", scratch.path() / "latest");
  fs::create_symlink("result", scratch.path() / "runs/second");
  for (const char* text : {"made", "replaced"}) {
    write_text(scratch.path() / "latest", text);
    CHECK(contents(scratch.path() / "runs/result") == text);
    CHECK(fs::is_symlink(scratch.path() / "latest"));
  }
}

TEST_CASE("a path that cannot hold a regular file is refused") {
  Scratch scratch;
  REQUIRE(mkfifo((scratch.path() / "pipe").c_str(), 0600) == 0);
  fs::create_symlink("loop", scratch.path() / "loop");
  check_refused(scratch.path() / "missing/result", "there is no folder");
  check_refused(scratch.write("file", "") / "result", "there is no folder");
  check_refused(scratch.path(), "not a folder");
  check_refused("", "give the name of a file");
  check_refused(scratch.path() / "pipe", "not a regular file");
  check_refused(scratch.path() / "loop", "symbolic link");
  CHECK(fs::is_fifo(scratch.path() / "pipe"));
}

TEST_CASE("a read-only folder or file is refused") {
  const OrdinaryUser user;
  Scratch scratch;
  const fs::path kept = scratch.write("kept", "old");
  fs::permissions(kept, fs::perms::owner_read);
  check_refused(kept, "Permission denied");
  CHECK(contents(kept) == "old");

  const fs::path folder = scratch.path() / "folder";
  fs::create_directory(folder);
  fs::permissions(folder, fs::perms::owner_read | fs::perms::owner_exec);
  check_refused(folder / "result", "Permission denied");
}

TEST_CASE("a write that does not fit keeps the old file and leaves nothing else") {
  Scratch scratch;
  const fs::path path = scratch.write("result", "old");
  rlimit before{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &before) == 0);
  const rlimit tight{1 << 20, before.rlim_max};
  REQUIRE(setrlimit(RLIMIT_FSIZE, &tight) == 0);
  CHECK_THROWS_WITH_AS(write_text(path, std::string(tight.rlim_cur + 1, 'x')), Contains("too large"),
                       EnvironmentError);
  REQUIRE(setrlimit(RLIMIT_FSIZE, &before) == 0);
  CHECK(contents(path) == "old");
  CHECK(entry_count(scratch.path()) == 1);
}

}  // namespace
}  // namespace racksim::atomic_file_test
