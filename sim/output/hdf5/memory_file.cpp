#include "sim/output/hdf5/memory_file.hpp"

namespace racksim::hdf5 {

// HDF5 first tries to load a file of the given name from disk; the slash ensures that there is none.
MemoryFile::MemoryFile(hid_t creation_properties)
    : file_{H5Fcreate("in-memory/", H5F_ACC_TRUNC, creation_properties, access_properties(buffer_))} {}

Handle MemoryFile::access_properties(Buffer& buffer) {
  H5FD_file_image_callbacks_t callbacks{};
  callbacks.udata = &buffer;
  callbacks.udata_copy = [](void* owner) { return owner; };
  callbacks.udata_free = [](void*) { return herr_t{0}; };
  callbacks.image_free = [](void*, H5FD_file_image_op_t, void*) { return herr_t{0}; };
  callbacks.image_realloc = [](void*, std::size_t size, H5FD_file_image_op_t, void* owner) {
    Buffer& owned = *static_cast<Buffer*>(owner);
    void* const old = owned.release();
    void* const grown = std::realloc(old, size);
    owned.reset(grown != nullptr ? grown : old);
    return grown;
  };

  constexpr std::size_t growth_bytes = 4 * chunk_bytes;
  Handle properties{H5Pcreate(H5P_FILE_ACCESS)};
  checked(H5Pset_fapl_core(properties, growth_bytes, /*backing_store=*/false));
  checked(H5Pset_file_image_callbacks(properties, &callbacks));
  // The layout of HDF5 1.8 has checksums on its headers, and every reader knows it.
  checked(H5Pset_libver_bounds(properties, H5F_LIBVER_V18, H5F_LIBVER_V18));
  return properties;
}

std::span<const std::byte> MemoryFile::finish() {
  checked(H5Fflush(file_, H5F_SCOPE_GLOBAL));
  const auto size = static_cast<std::size_t>(checked(H5Fget_file_image(file_, nullptr, 0)));
  file_.close();
  return {static_cast<const std::byte*>(buffer_.get()), size};
}

}  // namespace racksim::hdf5
