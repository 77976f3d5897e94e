// Ownership and errors for HDF5's C API.
#pragma once

#include <cerrno>
#include <cstddef>
#include <stdexcept>
#include <utility>

#include <hdf5.h>

namespace racksim::hdf5 {

/// A call failed. The reader and the writer each say what that means to the user.
class Failure : public std::runtime_error {
 public:
  Failure() : std::runtime_error{"an HDF5 call failed"} {}

  /// Of the last system call that failed, which is the cause if that was a write.
  [[nodiscard]] int error_number() const { return error_number_; }

 private:
  int error_number_ = errno;
};

template <class Status>
Status checked(Status status) {
  if (status < 0) throw Failure{};
  return status;
}

/// Call before anything else, on the thread that will use HDF5.
inline void start() {
  // After a failed call, HDF5's exit handler can crash. We close all that is sound, so it has nothing to do.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

/// Owns an identifier of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_{checked(id)} {}
  Handle(Handle&& other) noexcept : id_{std::exchange(other.id_, H5I_INVALID_HID)} {}
  ~Handle() {
    if (id_ != H5I_INVALID_HID) H5Idec_ref(id_);
  }

  /// As the destructor, but reports a failure to write what was cached.
  void close() { checked(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

  /// Leaves it open for ever.
  void abandon() { id_ = H5I_INVALID_HID; }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// UTF-8 text, padded with zero bytes to `width`, or of any length if that is H5T_VARIABLE.
inline Handle text_type(std::size_t width) {
  Handle type{H5Tcopy(H5T_C_S1)};
  checked(H5Tset_size(type, width));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  if (width != H5T_VARIABLE) checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
  return type;
}

inline Handle list_space(hsize_t length) { return Handle{H5Screate_simple(1, &length, nullptr)}; }

/// Selects some rows of a column.
inline Handle row_range(hid_t dataset, hsize_t first, hsize_t count) {
  Handle space{H5Dget_space(dataset)};
  checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
  return space;
}

/// Caches one chunk of a column, which is enough to go through its rows in order.
inline Handle one_chunk_cache() {
  constexpr std::size_t slots = 1;
  constexpr std::size_t bytes = std::size_t{64} * 1024 * 1024;
  Handle properties{H5Pcreate(H5P_DATASET_ACCESS)};
  checked(H5Pset_chunk_cache(properties, slots, bytes, 1));
  return properties;
}

/// HDF5's cache of a file's indices would otherwise grow to hundreds of megabytes.
inline void limit_index_cache(hid_t access_properties) {
  H5AC_cache_config_t config{};
  config.version = H5AC__CURR_CACHE_CONFIG_VERSION;
  checked(H5Pget_mdc_config(access_properties, &config));
  config.set_initial_size = true;
  config.initial_size = config.min_size = config.max_size = std::size_t{512} * 1024;
  checked(H5Pset_mdc_config(access_properties, &config));
}

/// Columns are stored, and text is converted, in chunks of at most about this size.
inline constexpr std::size_t chunk_bytes = std::size_t{256} * 1024;
/// A chunk of each of a table's columns is in memory at once; together they take about this much.
inline constexpr std::size_t stretch_bytes = 16 * chunk_bytes;

}  // namespace racksim::hdf5
