#include "sim/study/sweep/header.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/output/json.hpp"

namespace racksim::sweep {
namespace {

void for_each_member(auto& header, const auto& visit) {
  visit("version", header.version);
  visit("fingerprint", header.fingerprint);
  visit("points", header.points);
  visit("shard", header.shard.number);
  visit("shards", header.shard.count);
  visit("axes", header.axes);
  visit("seed", header.seed);
  visit("scenario", header.scenario);
}

}  // namespace

std::string header_line(const SweepHeader& header) {
  Json json = json_document("sweep_journal");
  for_each_member(header, [&](const char* name, const auto& member) { json[name] = member; });
  if (header.requests) json["requests"] = true;
  return json_line(json);
}

SweepHeader parse_header(const std::string& line, const std::string& file) {
  SweepHeader header;
  try {
    const Json json = Json::parse(line);
    for_each_member(header, [&](const char* name, auto& member) { json.at(name).get_to(member); });
    header.requests = json.value("requests", false);
  } catch (const Json::exception&) {
    refuse_as_damaged(file);
  }
  if (header.shard.number == 0 || header.shard.number > header.shard.count) refuse_as_damaged(file);
  return header;
}

std::string difference(const SweepHeader& a, const SweepHeader& b) {
  if (a.version != b.version)
    return fmt::format("racksim {} ran one, and {} the other", a.version, b.version);
  if (a.fingerprint != b.fingerprint || a.points != b.points)
    return "their scenarios, options, traces or catalog values differ";
  if (a.shard.count != b.shard.count)
    return fmt::format("one is in {} shards, and the other in {}", a.shard.count, b.shard.count);
  return a.requests != b.requests ? "only one has --requests" : "";
}

void refuse_as_damaged(const std::string& file) {
  throw InputError{{file}, "is damaged; remove it, and run its points again"};
}

}  // namespace racksim::sweep
