#include "sim/study/journal.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "sim/output/atomic_file.hpp"
#include "sim/output/json.hpp"
#include "sim/output/result_file.hpp"

namespace racksim {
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

std::vector<std::string> lines_of(const SweepResult& sweep) {
  Json header = json_document();
  for_each_member(sweep.header, [&](const char* name, const auto& member) { header[name] = member; });
  std::vector<std::string> lines{header.dump(-1, ' ', false, Json::error_handler_t::replace)};
  std::ranges::transform(sweep.records, std::back_inserter(lines), record_line);
  return lines;
}

SweepResult parse_lines(const std::vector<std::string>& lines, const std::string& file) {
  const auto damaged = [&] { return InputError{{file}, "is damaged; remove it, and run its points again"}; };
  if (lines.empty()) throw damaged();
  SweepResult sweep;
  try {
    const Json header = Json::parse(lines.front());
    for_each_member(sweep.header, [&](const char* name, auto& member) { header.at(name).get_to(member); });
  } catch (const Json::exception&) {
    throw damaged();
  }
  if (sweep.header.shard.count == 0) throw damaged();
  std::set<std::size_t> seen;
  for (std::size_t line = 1; line < lines.size(); ++line) {
    std::optional<PointRecord> record = parse_record(lines[line]);
    if (!record || record->point >= sweep.header.points || !sweep.header.shard.has(record->point) ||
        !seen.insert(record->point).second)
      throw damaged();
    sweep.records.push_back(std::move(*record));
  }
  return sweep;
}

/// Empty if both are headers of one sweep.
std::string difference(const SweepHeader& a, const SweepHeader& b) {
  if (a.version != b.version)
    return fmt::format("racksim {} ran one, and {} the other", a.version, b.version);
  if (a.fingerprint != b.fingerprint || a.points != b.points)
    return "their scenarios, options, traces or catalog values differ";
  if (a.shard.count != b.shard.count)
    return fmt::format("one is in {} shards, and the other in {}", a.shard.count, b.shard.count);
  return "";
}

SweepResult read_shard(const std::string& file) {
  const Table table = read_table(file, "shard");
  const auto* lines =
      table.columns.empty() ? nullptr : std::get_if<std::vector<std::string>>(&table.columns.front().values);
  return parse_lines(lines != nullptr ? *lines : std::vector<std::string>{}, file);
}

[[noreturn]] void fail_to_write(const std::filesystem::path& path) {
  throw std::system_error{errno, std::generic_category(), path.string() + ": cannot write"};
}

}  // namespace

Journal::Journal(std::filesystem::path path, const SweepResult& sweep)
    : path_{std::move(path)}, file_{nullptr, std::fclose} {
  std::string text;
  for (const std::string& line : lines_of(sweep)) text += line + '\n';
  write_atomically(path_, std::as_bytes(std::span{text}));
  file_.reset(std::fopen(path_.c_str(), "a"));
  if (!file_) fail_to_write(path_);
}

void Journal::add(const PointRecord& record) {
  const std::string line = record_line(record) + '\n';
  if (std::fputs(line.c_str(), file_.get()) == EOF || std::fflush(file_.get()) != 0 ||
      fsync(fileno(file_.get())) != 0)
    fail_to_write(path_);
}

void Journal::remove() && {
  file_.reset();
  std::filesystem::remove(path_);
}

std::vector<PointRecord> read_journal(const std::filesystem::path& path, const SweepHeader& header) {
  std::ifstream stream{path};
  if (!stream) throw std::system_error{errno, std::generic_category(), path.string() + ": cannot read"};
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line) && !stream.eof();) lines.push_back(line);
  SweepResult kept = parse_lines(lines, path.string());
  std::string why = difference(kept.header, header);
  if (why.empty() && kept.header.shard != header.shard)
    why = fmt::format("it is of shard {}", kept.header.shard.number);
  if (!why.empty())
    throw InputError{{path.string()}, fmt::format("is not of this sweep: {}; remove it to start again", why)};
  return std::move(kept.records);
}

Table shard_table(const SweepResult& shard) {
  Table table{"shard"};
  table.add("line", "text", lines_of(shard));
  return table;
}

SweepResult merge_shards(const std::vector<std::string>& files) {
  SweepResult whole;
  std::map<std::size_t, std::string> holders;
  for (const std::string& file : files) {
    SweepResult part = read_shard(file);
    if (holders.empty()) whole.header = part.header;
    if (const std::string why = difference(whole.header, part.header); !why.empty())
      throw InputError{{file}, fmt::format("is not of the same sweep as {}: {}", files.front(), why)};
    if (const auto [other, added] = holders.emplace(part.header.shard.number, file); !added)
      throw InputError{{file}, fmt::format("is shard {}, as {} is", other->first, other->second)};
    std::ranges::move(part.records, std::back_inserter(whole.records));
  }
  for (std::size_t number = 1; number <= whole.header.shard.count; ++number) {
    if (!holders.contains(number))
      throw InputError{{"racksim merge"},
                       fmt::format("shard {}/{} is missing", number, whole.header.shard.count)};
  }
  whole.header.shard = {};
  std::ranges::sort(whole.records, {}, &PointRecord::point);
  return whole;
}

}  // namespace racksim
