// An HDF5 file built in memory. HDF5 does not recover from a failed write, so it never sees the disk.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>

#include "sim/output/hdf5/library.hpp"

namespace racksim::hdf5 {

class MemoryFile {
 public:
  explicit MemoryFile(hid_t creation_properties);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() = default;

  [[nodiscard]] hid_t root() const { return file_; }

  /// Closes the file, in which nothing may be open. The bytes live as long as this object.
  std::span<const std::byte> finish();

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };
  using Buffer = std::unique_ptr<void, Free>;

  static Handle access_properties(Buffer& buffer);

  Buffer buffer_;  ///< Ours rather than HDF5's, which would hand out only a copy.
  Handle file_;
};

}  // namespace racksim::hdf5
