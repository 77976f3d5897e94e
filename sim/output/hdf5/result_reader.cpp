#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>
#include <unordered_map>

#include <fmt/core.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/output/hdf5/library.hpp"
#include "sim/output/result_file.hpp"
#include "sim/output/table_shape.hpp"

namespace racksim {
namespace {

namespace fs = std::filesystem;
using hdf5::checked;
using hdf5::Handle;

constexpr std::string_view foreign = "not a racksim result; give a file that racksim wrote with -o";

[[noreturn]] void refuse(const fs::path& path, std::string_view problem) {
  throw InputError{Origin{.file = path.string()}, problem};
}

void expect(bool well_formed) {
  if (!well_formed) throw hdf5::Failure{};
}

/// HDF5 gives one answer for every file that it cannot open, so the usual causes are told apart here.
void check_signature(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) refuse(path, "no such file");
  if (!error && !fs::is_regular_file(status)) refuse(path, foreign);
  std::ifstream file{path, std::ios::binary};
  if (!file) {
    throw EnvironmentError{
        fmt::format("cannot read '{}': {}", path.string(), std::generic_category().message(errno))};
  }
  constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
  std::array<char, signature.size()> start{};
  file.read(start.data(), start.size());
  if (!std::ranges::equal(start, signature)) refuse(path, foreign);
}

Handle open_file(const fs::path& path) {
  // Results are replaced, never changed in place, so a lock would only fail on file systems that lack them.
  const Handle properties{H5Pcreate(H5P_FILE_ACCESS)};
  checked(H5Pset_file_locking(properties, false, true));
  return Handle{H5Fopen(path.c_str(), H5F_ACC_RDONLY, properties)};
}

bool has_attribute(hid_t owner, const char* name, H5T_class_t kind) {
  if (checked(H5Aexists(owner, name)) == 0) return false;
  const Handle attribute{H5Aopen(owner, name, H5P_DEFAULT)};
  return H5Tget_class(Handle{H5Aget_type(attribute)}) == kind &&
         H5Sget_simple_extent_npoints(Handle{H5Aget_space(attribute)}) == 1;
}

void check_format(const fs::path& path, hid_t file) {
  if (!has_attribute(file, "format", H5T_INTEGER) || checked(H5Lexists(file, "scenario", H5P_DEFAULT)) == 0) {
    refuse(path, foreign);
  }
  std::int64_t format = 0;
  checked(H5Aread(Handle{H5Aopen(file, "format", H5P_DEFAULT)}, H5T_NATIVE_INT64, &format));
  if (format < 1) refuse(path, foreign);
  if (format > result_format) {
    refuse(path, fmt::format("the file has format {} and this racksim reads up to {}; use a newer racksim",
                             format, result_format));
  }
}

/// The groups or datasets in a group, in the order of writing.
std::vector<std::string> members(hid_t group, H5I_type_t kind) {
  H5G_info_t info{};
  checked(H5Gget_info(group, &info));
  std::vector<std::string> names;
  for (hsize_t i = 0; i < info.nlinks; ++i) {
    const auto get_name = [&](char* buffer, std::size_t size) {
      return checked(
          H5Lget_name_by_idx(group, ".", H5_INDEX_CRT_ORDER, H5_ITER_INC, i, buffer, size, H5P_DEFAULT));
    };
    std::string name(static_cast<std::size_t>(get_name(nullptr, 0)), '\0');
    get_name(name.data(), name.size() + 1);
    if (H5Iget_type(Handle{H5Oopen(group, name.c_str(), H5P_DEFAULT)}) == kind) names.push_back(name);
  }
  return names;
}

std::string read_unit(hid_t dataset) {
  expect(has_attribute(dataset, "unit", H5T_STRING));
  char* letters = nullptr;
  checked(H5Aread(Handle{H5Aopen(dataset, "unit", H5P_DEFAULT)}, hdf5::text_type(H5T_VARIABLE),
                  static_cast<void*>(&letters)));
  const std::unique_ptr<char, decltype(&H5free_memory)> owned{letters, H5free_memory};
  return owned ? owned.get() : "";
}

template <class Number>
std::vector<Number> read_numbers(hid_t dataset, std::size_t rows, hid_t type) {
  std::vector<Number> values(rows);
  if (rows > 0) checked(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  return values;
}

void for_each_text(hid_t dataset, std::size_t rows, const auto& take) {
  const std::size_t width = H5Tget_size(Handle{H5Dget_type(dataset)});
  expect(width > 0);
  const Handle type = hdf5::text_type(width);
  const std::size_t stride = hdf5::chunk_bytes / width + 1;
  std::string padded;
  for (std::size_t first = 0; first < rows; first += stride) {
    const std::size_t count = std::min(stride, rows - first);
    padded.resize(count * width);
    checked(H5Dread(dataset, type, hdf5::list_space(count), hdf5::row_range(dataset, first, count),
                    H5P_DEFAULT, padded.data()));
    for (std::size_t i = 0; i < count; ++i) {
      const std::string_view cell{&padded[i * width], width};
      take(std::string{cell.substr(0, cell.find_last_not_of('\0') + 1)});
    }
  }
}

std::vector<std::string> read_strings(hid_t dataset, std::size_t rows) {
  std::vector<std::string> values;
  for_each_text(dataset, rows, [&](std::string text) { values.push_back(std::move(text)); });
  return values;
}

Labels read_labels(hid_t dataset, std::size_t rows) {
  Labels values;
  std::unordered_map<std::string, std::uint32_t> indices;
  for_each_text(dataset, rows, [&](const std::string& text) {
    const auto [entry, is_new] = indices.try_emplace(text, static_cast<std::uint32_t>(indices.size()));
    if (is_new) values.labels.push_back(text);
    values.rows.push_back(entry->second);
  });
  return values;
}

Column read_column(hid_t group, const std::string& name) {
  const Handle dataset{H5Dopen2(group, name.c_str(), H5P_DEFAULT)};
  const Handle space{H5Dget_space(dataset)};
  expect(H5Sget_simple_extent_ndims(space) == 1);
  const auto rows = static_cast<std::size_t>(checked(H5Sget_simple_extent_npoints(space)));
  const std::string unit = read_unit(dataset);
  const H5T_class_t kind = H5Tget_class(Handle{H5Dget_type(dataset)});
  if (kind == H5T_FLOAT) return {name, unit, read_numbers<double>(dataset, rows, H5T_NATIVE_DOUBLE)};
  if (kind == H5T_INTEGER) return {name, unit, read_numbers<std::int64_t>(dataset, rows, H5T_NATIVE_INT64)};
  expect(kind == H5T_STRING);
  if (has_attribute(dataset, "categorical", H5T_INTEGER)) return {name, unit, read_labels(dataset, rows)};
  return {name, unit, read_strings(dataset, rows)};
}

Table read_group(hid_t file, const std::string& name) {
  const Handle group{H5Gopen2(file, name.c_str(), H5P_DEFAULT)};
  Table table{name, {}};
  for (const std::string& column : members(group, H5I_DATASET))
    table.columns.push_back(read_column(group, column));
  expect(is_rectangular(table));
  return table;
}

}  // namespace

Table read_table(const fs::path& path, std::string_view name) {
  check_signature(path);
  hdf5::start();
  try {
    const Handle file = open_file(path);
    check_format(path, file);
    const std::vector<std::string> tables = members(file, H5I_GROUP);
    if (std::ranges::find(tables, name) == tables.end()) {
      refuse(path,
             fmt::format("no table '{}'; the file has {}", name, tables.empty() ? "none" : join(tables)));
    }
    return read_group(file, std::string{name});
  } catch (const hdf5::Failure&) {
    refuse(path, "the file is truncated or damaged; copy it again, or repeat the run");
  }
}

}  // namespace racksim
