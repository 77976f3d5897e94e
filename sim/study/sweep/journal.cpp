#include "sim/study/sweep/journal.hpp"

#include <algorithm>
#include <cerrno>
#include <sstream>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include "sim/core/hash.hpp"
#include "sim/study/sweep/table_bytes.hpp"

namespace racksim::sweep {
namespace {

constexpr std::size_t rows_in_a_block = 16'384;
constexpr std::size_t most_block_bytes = std::size_t{1} << 26U;

}  // namespace

Journal::Journal(std::filesystem::path path, int descriptor, SweepHeader header, bool durable)
    : path_{std::move(path)},
      file_{descriptor >= 0 ? fdopen(descriptor, "r+") : nullptr, std::fclose},
      header_{std::move(header)},
      durable_{durable} {
  if (!file_) fail("write");
  places_.resize(header_.points);
}

Journal Journal::durable(const std::filesystem::path& path, SweepHeader header) {
  constexpr mode_t mode = 0666;
  Journal journal{path, open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, mode), std::move(header), true};
  // Some file systems have no locks, which is no reason to refuse the sweep.
  if (flock(fileno(journal.file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw InputError{{path.string()}, "another sweep is writing it; wait for that, or choose another -o"};
  journal.take_over();
  return journal;
}

Journal Journal::temporary(const std::filesystem::path& folder, SweepHeader header) {
  std::string name = folder / ".racksim-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(name.c_str());
  Journal journal{name, descriptor, std::move(header), false};
  journal.take_over();
  return journal;
}

void Journal::take_over() {
  const std::optional<std::string> first = read_line();
  std::int64_t whole_up_to = 0;
  if (first) {
    const SweepHeader kept = parse_header(*first, path_.string());
    std::string why = difference(kept, header_);
    if (why.empty() && kept.shard != header_.shard) why = fmt::format("it is of shard {}", kept.shard.number);
    if (!why.empty())
      throw InputError{{path_.string()}, "is not of this sweep: {}; remove it to start again", why};
    whole_up_to = ftello(file_.get());
  }
  while (const std::optional<std::string> line = read_line()) {
    const PointRecord record = record_in(*line);
    if (has(record.point)) refuse_as_damaged(path_.string());
    const std::int64_t blocks = ftello(file_.get());
    std::size_t rows = 0;
    while (rows < record.request_rows) {
      const std::optional<Table> block = read_block();
      if (!block) break;
      rows += row_count(*block);
    }
    if (rows < record.request_rows) break;
    places_[record.point] = {std::exchange(whole_up_to, ftello(file_.get())), blocks};
  }
  if (ftruncate(fileno(file_.get()), whole_up_to) != 0) fail("write");
  if (first) return;
  append(header_line(header_) + '\n');
  flush();
}

void Journal::add(const PointRecord& record) {
  ensure(!has(record.point), "a point is added once");
  places_[record.point] = {append(record_line(record) + '\n'), 0, record.request_rows};
  if (record.request_rows == 0) flush();
}

void Journal::add_requests(std::size_t point, const Table& requests, std::size_t first, std::size_t count) {
  ensure(count <= rows_due(point), "a point has as many rows as its record says");
  Place& place = places_[point];
  for (std::size_t done = 0; done < count; done += rows_in_a_block) {
    const std::string bytes = table_bytes(requests, first + done, std::min(rows_in_a_block, count - done));
    const std::int64_t offset = append(fmt::format("{} {}\n", bytes.size(), stable_hash(bytes)) + bytes);
    if (place.blocks == 0) place.blocks = offset;
  }
  place.rows_due -= count;
  if (place.rows_due == 0) flush();
}

PointRecords Journal::records() const {
  return [this](const auto& take) {
    for (const Place& place : places_) {
      if (place.line == 0) continue;
      seek(place.line);
      take(record_in(read_line().value_or("")));
    }
  };
}

InParts<Table> Journal::requests() const {
  return [this](const auto& take) {
    records()([&](const PointRecord& record) {
      seek(places_[record.point].blocks);
      for (std::size_t rows = 0; rows < record.request_rows;) {
        const std::optional<Table> block = read_block();
        if (!block) refuse_as_damaged(path_.string());
        rows += row_count(*block);
        take(*block);
      }
    });
  };
}

void Journal::remove_file() const {
  if (durable_) std::filesystem::remove(path_);
}

std::int64_t Journal::append(const std::string& bytes) {
  if (fseeko(file_.get(), 0, SEEK_END) != 0) fail("write");
  const std::int64_t offset = ftello(file_.get());
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail("write");
  return offset;
}

void Journal::flush() {
  if (std::fflush(file_.get()) != 0 || (durable_ && fsync(fileno(file_.get())) != 0)) fail("write");
}

void Journal::seek(std::int64_t offset) const {
  if (fseeko(file_.get(), offset, SEEK_SET) != 0) fail("read");
}

std::optional<std::string> Journal::read_line() const {
  char* letters = nullptr;
  std::size_t room = 0;
  const ssize_t length = getline(&letters, &room, file_.get());
  const std::unique_ptr<char, void (*)(void*)> owned{letters, std::free};
  if (std::ferror(file_.get()) != 0) fail("read");
  if (length < 1 || letters[length - 1] != '\n') return std::nullopt;
  return std::string{letters, static_cast<std::size_t>(length - 1)};
}

std::optional<Table> Journal::read_block() const {
  const std::optional<std::string> line = read_line();
  if (!line) return std::nullopt;
  std::size_t length = 0;
  std::uint64_t hash = 0;
  if (!(std::istringstream{*line} >> length >> hash) || length > most_block_bytes)
    refuse_as_damaged(path_.string());
  std::string bytes(length, '\0');
  if (std::fread(bytes.data(), 1, length, file_.get()) != length) {
    if (std::ferror(file_.get()) != 0) fail("read");
    return std::nullopt;
  }
  std::optional<Table> table = stable_hash(bytes) == hash ? parse_table(bytes) : std::nullopt;
  if (!table) refuse_as_damaged(path_.string());
  return table;
}

PointRecord Journal::record_in(const std::string& line) const {
  std::optional<PointRecord> record = parse_record(line);
  if (!record || record->point >= header_.points || !header_.shard.has(record->point))
    refuse_as_damaged(path_.string());
  return std::move(*record);
}

void Journal::fail(const char* verb) const {
  throw std::system_error{errno, std::generic_category(), fmt::format("{}: cannot {}", path_.string(), verb)};
}

}  // namespace racksim::sweep
