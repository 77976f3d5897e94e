#include "sim/study/frontier/shards.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sim/core/hash.hpp"
#include "sim/output/result_file.hpp"
#include "sim/study/sweep/header.hpp"

namespace racksim::frontier {
namespace {

/// Of all that decides the fronts.
std::string fingerprint(const std::string& version, const std::deque<Contender>& contenders) {
  const layouts::Space& space = contenders.front().options().space;
  std::uint64_t hash = stable_hash(Json{version, space.draft, space.max_devices.value(), space.tensor,
                                        space.pipeline, space.data, space.expert, space.max_batch,
                                        space.max_tokens, space.pooling.value_or(layouts::Pooling::either)}
                                       .dump());
  for (const Contender& each : contenders)
    hash = stable_hash(each.misfit().empty() ? each.sample().resolved() : each.system(), hash);
  return fmt::format("{:016x}", hash);
}

}  // namespace

void write_shard(const std::string& path, const std::string& version, const std::deque<Contender>& contenders,
                 const Json& fronts) {
  Table table{"fronts"};
  table.add("line", "text", Texts{fingerprint(version, contenders), json_line(fronts)});
  const ScenarioFile& file = contenders.front().given();
  write_result_file(
      path,
      {version, file.seed(), to_yaml(file.written()), json_text(json_document("frontier_shard")), {table}});
}

Json read_shards(const std::vector<std::string>& paths, const std::string& version,
                 const std::deque<Contender>& contenders) {
  Json fronts(contenders.size(), Json());
  for (const std::string& path : paths) {
    Texts lines;
    read_table_in_parts(path, "fronts", "is not a shard of a frontier")([&](const Table& part) {
      const auto* cells = part.columns.empty() ? nullptr : std::get_if<Texts>(&part.columns.front().values);
      if (cells != nullptr) lines.insert(lines.end(), cells->begin(), cells->end());
    });
    if (lines.size() != 2) sweep::refuse_as_damaged(path);
    if (lines.front() != fingerprint(version, contenders))
      throw InputError{{path}, "is of another scenario, other options or another version of racksim"};
    const Json own = Json::parse(lines.back(), nullptr, false);
    if (!own.is_array() || own.size() != fronts.size()) sweep::refuse_as_damaged(path);
    for (std::size_t index = 0; index < own.size(); ++index) {
      if (!own[index].is_null()) fronts[index] = own[index];
    }
  }
  for (std::size_t index = 0; index < fronts.size(); ++index) {
    if (fronts[index].is_null())
      throw InputError{{"--from"}, "no shard has front {} of {}", index + 1, fronts.size()};
  }
  return fronts;
}

}  // namespace racksim::frontier
