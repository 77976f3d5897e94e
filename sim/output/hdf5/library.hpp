// Ownership and errors for HDF5's C API.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <utility>

#include <hdf5.h>

namespace racksim::hdf5 {

/// A call failed. The reader and the writer each say what that means to the user.
class Failure : public std::runtime_error {
 public:
  Failure() : std::runtime_error{"an HDF5 call failed"} {}
};

template <class Status>
Status checked(Status status) {
  if (status < 0) throw Failure{};
  return status;
}

/// Call before anything else, on the thread that will use HDF5.
inline void start() {
  // After a failed call, HDF5's exit handler can crash. We close all that we open, so it has nothing to do.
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

/// Columns are stored, and text is converted, in chunks of about this size.
inline constexpr std::size_t chunk_bytes = std::size_t{256} * 1024;

}  // namespace racksim::hdf5
