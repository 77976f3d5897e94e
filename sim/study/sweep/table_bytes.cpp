#include "sim/study/sweep/table_bytes.hpp"

#include <cstring>
#include <span>

#include <nlohmann/json.hpp>

#include "sim/output/json.hpp"

namespace racksim::sweep {
namespace {

struct Pack {
  std::size_t first;
  std::size_t count;

  template <class Number>
  [[nodiscard]] Json raw(const std::vector<Number>& values) const {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(values.data() + first);
    return Json::binary({bytes, bytes + count * sizeof(Number)});
  }
  Json operator()(const std::vector<double>& values) const { return {{"numbers", raw(values)}}; }
  Json operator()(const std::vector<std::int64_t>& values) const { return {{"counts", raw(values)}}; }
  Json operator()(const Labels& values) const {
    return {{"labels", values.labels}, {"rows", raw(values.rows)}};
  }
  Json operator()(const std::vector<std::string>& values) const {
    const auto part = std::span{values}.subspan(first, count);
    return {{"texts", std::vector<std::string>{part.begin(), part.end()}}};
  }
};

template <class Number>
std::vector<Number> unpack(const Json& raw) {
  const auto& bytes = raw.get_binary();
  std::vector<Number> values(bytes.size() / sizeof(Number));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Number));
  return values;
}

decltype(Column::values) values_of(const Json& column) {
  if (column.contains("numbers")) return unpack<double>(column["numbers"]);
  if (column.contains("counts")) return unpack<std::int64_t>(column["counts"]);
  if (column.contains("texts")) return column["texts"].get<std::vector<std::string>>();
  return Labels{column.at("labels").get<std::vector<std::string>>(),
                unpack<std::uint32_t>(column.at("rows"))};
}

}  // namespace

std::string table_bytes(const Table& table, std::size_t first, std::size_t count) {
  Json json{{"name", table.name}, {"columns", Json::array()}};
  for (const Column& column : table.columns) {
    Json& packed = json["columns"].emplace_back(std::visit(Pack{first, count}, column.values));
    packed["name"] = column.name;
    packed["unit"] = column.unit;
  }
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

std::optional<Table> parse_table(const std::string& bytes) {
  try {
    const Json json = Json::from_cbor(bytes);
    Table table{json.at("name")};
    for (const Json& column : json.at("columns"))
      table.add(column.at("name"), column.at("unit"), values_of(column));
    return is_rectangular(table) ? std::optional{std::move(table)} : std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace racksim::sweep
