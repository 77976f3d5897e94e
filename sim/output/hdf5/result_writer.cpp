#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "sim/core/error.hpp"
#include "sim/output/atomic_file.hpp"
#include "sim/output/hdf5/library.hpp"
#include "sim/output/hdf5/memory_file.hpp"
#include "sim/output/result_file.hpp"
#include "sim/output/table_shape.hpp"

namespace racksim {
namespace {

using hdf5::checked;
using hdf5::Handle;

/// Without this, every object would record when it was made.
Handle timeless_properties(hid_t kind) {
  Handle properties{H5Pcreate(kind)};
  checked(H5Pset_obj_track_times(properties, false));
  return properties;
}

Handle ordered_group_properties(hid_t kind) {
  Handle properties = timeless_properties(kind);
  checked(H5Pset_link_creation_order(properties, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
  return properties;
}

void write_attribute(hid_t owner, const char* name, hid_t type, const void* value) {
  const Handle scalar{H5Screate(H5S_SCALAR)};
  const Handle attribute{H5Acreate2(owner, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT)};
  checked(H5Awrite(attribute, type, value));
}

void write_attribute(hid_t owner, const char* name, const std::string& text) {
  const char* const letters = text.c_str();
  write_attribute(owner, name, hdf5::text_type(H5T_VARIABLE), static_cast<const void*>(&letters));
}

/// A dataset, because attributes are limited in size.
void write_document(hid_t file, const char* name, const std::string& text) {
  const Handle type = hdf5::text_type(std::max<std::size_t>(1, text.size()));
  const Handle scalar{H5Screate(H5S_SCALAR)};
  const Handle properties = timeless_properties(H5P_DATASET_CREATE);
  Handle dataset{H5Dcreate2(file, name, type, scalar, H5P_DEFAULT, properties, H5P_DEFAULT)};
  checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text.c_str()));
  dataset.close();
}

/// Chunks are of even size, since a part-filled one takes the room of a whole.
std::size_t chunk_rows(std::size_t rows, std::size_t width) {
  const std::size_t chunks = rows * width / hdf5::chunk_bytes + 1;
  return (rows + chunks - 1) / chunks;
}

class ColumnWriter {
 public:
  ColumnWriter(hid_t group, const Column& column)
      : group_{group}, column_{column}, rows_{row_count(column)} {}

  Handle operator()(const std::vector<double>& values) const {
    return write_numbers(H5T_NATIVE_DOUBLE, values.data());
  }
  Handle operator()(const std::vector<std::int64_t>& values) const {
    return write_numbers(H5T_NATIVE_INT64, values.data());
  }
  Handle operator()(const std::vector<std::string>& values) const {
    return write_text(values, [&](std::size_t row) -> const std::string& { return values[row]; });
  }
  Handle operator()(const Labels& values) const {
    Handle dataset = write_text(values.labels,
                                [&](std::size_t row) -> const std::string& { return label_at(values, row); });
    const std::int8_t yes = 1;
    write_attribute(dataset, "categorical", H5T_NATIVE_INT8, &yes);
    return dataset;
  }

 private:
  [[nodiscard]] Handle create(hid_t type) const {
    const Handle properties = timeless_properties(H5P_DATASET_CREATE);
    if (rows_ > 0) {
      const hsize_t chunk = chunk_rows(rows_, H5Tget_size(type));
      checked(H5Pset_chunk(properties, 1, &chunk));
      // Padded text shrinks to a few percent. Times hardly shrink, and would take longer than the run.
      if (H5Tget_class(type) == H5T_STRING) checked(H5Pset_deflate(properties, 1));
      checked(H5Pset_fletcher32(properties));
    }
    Handle dataset{H5Dcreate2(group_, column_.name.c_str(), type, hdf5::list_space(rows_), H5P_DEFAULT,
                              properties, H5P_DEFAULT)};
    write_attribute(dataset, "unit", column_.unit);
    return dataset;
  }

  Handle write_numbers(hid_t type, const void* values) const {
    Handle dataset = create(type);
    if (rows_ > 0) checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    return dataset;
  }

  Handle write_text(const std::vector<std::string>& words, const auto& text_at) const {
    std::size_t width = 1;
    for (const std::string& word : words) width = std::max(width, word.size());
    const Handle type = hdf5::text_type(width);
    Handle dataset = create(type);
    std::string padded;
    for (std::size_t first = 0; first < rows_; first += chunk_rows(rows_, width)) {
      const std::size_t count = std::min(chunk_rows(rows_, width), rows_ - first);
      padded.assign(count * width, '\0');
      for (std::size_t i = 0; i < count; ++i) text_at(first + i).copy(&padded[i * width], width);
      checked(H5Dwrite(dataset, type, hdf5::list_space(count), hdf5::row_range(dataset, first, count),
                       H5P_DEFAULT, padded.data()));
    }
    return dataset;
  }

  hid_t group_;
  const Column& column_;
  std::size_t rows_;
};

void claim_name(std::set<std::string_view>& taken, std::string_view name) {
  if (name.empty() || name == "." || name.find('/') != std::string_view::npos || !taken.insert(name).second) {
    report_bug(fmt::format("'{}' is a distinct name for a table or column, without a slash", name));
  }
}

void write_table(hid_t file, const Table& table) {
  ensure(is_rectangular(table), "the columns of a table are of one length");
  const Handle properties = ordered_group_properties(H5P_GROUP_CREATE);
  const Handle group{H5Gcreate2(file, table.name.c_str(), H5P_DEFAULT, properties, H5P_DEFAULT)};
  std::set<std::string_view> names;
  for (const Column& column : table.columns) {
    claim_name(names, column.name);
    std::visit(ColumnWriter{group, column}, column.values).close();
  }
}

void write_contents(hid_t file, const ResultFile& result) {
  write_attribute(file, "format", H5T_NATIVE_INT64, &result_format);
  write_attribute(file, "version", result.version);
  write_attribute(file, "seed", H5T_NATIVE_UINT64, &result.seed);
  write_document(file, "scenario", result.scenario);
  write_document(file, "summary", result.summary);
  std::set<std::string_view> names{"scenario", "summary"};
  for (const Table& table : result.tables) {
    claim_name(names, table.name);
    write_table(file, table);
  }
}

}  // namespace

void write_result_file(const std::filesystem::path& path, const ResultFile& result) {
  hdf5::start();
  try {
    hdf5::MemoryFile file{ordered_group_properties(H5P_FILE_CREATE)};
    write_contents(file.root(), result);
    write_atomically(path, file.finish());
  } catch (const hdf5::Failure&) {
    throw EnvironmentError{fmt::format(
        "cannot write '{}': HDF5 failed to build it, most likely for lack of memory", path.string())};
  }
}

}  // namespace racksim
