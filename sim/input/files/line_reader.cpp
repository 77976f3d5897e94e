#include "sim/input/files/line_reader.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <limits>
#include <sstream>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "sim/core/text.hpp"

namespace racksim {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t chunk_bytes = 65536;

struct Signature {
  std::string_view first_bytes;
  std::string_view problem;
};

constexpr std::array foreign_files{
    Signature{"\x1f\x8b", "this is a gzip file; unpack it first"},
    Signature{"\x28\xb5\x2f\xfd", "this is a zstd file; unpack it first"},
    Signature{"PK\x03\x04", "this is a workbook or a zip archive; save it as plain text"},
    Signature{"PAR1", "this is a Parquet file; save it as plain text"},
    Signature{"\x89HDF", "this is an HDF5 file, not text; 'racksim export' prints a result's table as CSV"},
    Signature{"\xff\xfe\0\0"sv, "this is UTF-32 text; save it as UTF-8"},
    Signature{"\0\0\xfe\xff"sv, "this is UTF-32 text; save it as UTF-8"},
};

std::unique_ptr<std::istream> open_file(const std::filesystem::path& file, const Origin& named_at) {
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored)) {
    throw InputError{named_at, fmt::format("'{}' is a folder, not a file", file.string())};
  }
  auto stream = std::make_unique<std::ifstream>(file, std::ios::binary);
  if (!*stream) {
    const std::string reason = lower_case(std::generic_category().message(errno));
    throw InputError{named_at, fmt::format("cannot read '{}': {}", file.string(), reason)};
  }
  return stream;
}

unsigned byte_at(std::string_view text, std::size_t index) { return static_cast<unsigned char>(text[index]); }
bool is_continuation(unsigned byte) { return (byte & 0xc0U) == 0x80U; }

void append_utf8(std::string& text, unsigned code) {
  constexpr std::array<unsigned, 4> lead_bits{0x00, 0xc0, 0xe0, 0xf0};
  unsigned following = 0;
  for (const unsigned limit : {0x80U, 0x800U, 0x10000U}) following += code >= limit ? 1 : 0;
  text += static_cast<char>(lead_bits.at(following) | (code >> (6 * following)));
  while (following-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * following)) & 0x3fU));
}

/// The length of the UTF-8 character that starts `text`; 0 if there is none.
std::size_t utf8_length(std::string_view text) {
  const unsigned lead = byte_at(text, 0);
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const std::size_t length = 2U + (lead >= 0xe0 ? 1 : 0) + (lead >= 0xf0 ? 1 : 0);
  if (text.size() < length) return 0;
  unsigned code = lead & (0x7fU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if (!is_continuation(byte_at(text, i))) return 0;
    code = (code << 6U) | (byte_at(text, i) & 0x3fU);
  }
  constexpr std::array<unsigned, 3> least{0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code < least.at(length - 2) || code > 0x10ffff || surrogate ? 0 : length;
}

std::string valid_utf8(std::string_view text) {
  // Files that were joined have a byte-order mark on a later line too.
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::string valid;
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    if (length == 0) append_utf8(valid, byte_at(text, 0));
    valid += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return valid;
}

}  // namespace

LineReader::LineReader(const std::filesystem::path& file, const Origin& named_at, std::size_t longest_line)
    : stream_{open_file(file, named_at)}, name_{file.string()}, longest_line_{longest_line} {}

LineReader::LineReader(std::string_view bytes, std::string name, std::size_t longest_line)
    : stream_{std::make_unique<std::istringstream>(std::string{bytes})},
      name_{std::move(name)},
      longest_line_{longest_line} {}

std::string_view LineReader::beginning() {
  if (position_ == decoded_.size() && !refill()) return {};
  return std::string_view{decoded_}.substr(position_);
}

bool LineReader::read(std::string& line) {
  line.clear();
  bool ended = false;
  while (!ended && (position_ < decoded_.size() || refill())) {
    const std::string_view rest = std::string_view{decoded_}.substr(position_);
    if (std::exchange(after_carriage_return_, false) && rest.front() == '\n') {
      ++position_;
      continue;
    }
    const auto stops = [](char letter) { return letter == '\n' || letter == '\r' || letter == '\0'; };
    const auto length = static_cast<std::size_t>(std::ranges::find_if(rest, stops) - rest.begin());
    line += rest.substr(0, length);
    if (line.size() > longest_line_)
      fail(fmt::format("this line is longer than {} MiB", longest_line_ >> 20U));
    ended = length < rest.size();
    if (ended && rest[length] == '\0') fail("this is not text: it holds a zero byte");
    after_carriage_return_ = ended && rest[length] == '\r';
    position_ += length + (ended ? 1 : 0);
  }
  if (!ended && line.empty()) return false;
  if (std::ranges::any_of(line, [](unsigned char byte) { return byte >= 0x80; })) line = valid_utf8(line);
  if (line_number_ == std::numeric_limits<int>::max() - 1) fail("the file has too many lines");
  ++line_number_;
  return true;
}

bool LineReader::refill() {
  decoded_.clear();
  position_ = 0;
  while (decoded_.empty() && !stream_->eof()) {
    const std::size_t kept = undecoded_.size();
    undecoded_.resize(kept + chunk_bytes);
    stream_->read(&undecoded_[kept], chunk_bytes);
    if (stream_->bad()) throw EnvironmentError{fmt::format("reading '{}' failed", name_)};
    undecoded_.resize(kept + static_cast<std::size_t>(stream_->gcount()));
    if (encoding_ == Encoding::unknown) detect_encoding();
    if (encoding_ == Encoding::utf8) {
      decoded_.swap(undecoded_);
    } else {
      decode_utf16();
    }
  }
  if (decoded_.empty() && !undecoded_.empty()) fail("the UTF-16 text ends in the middle of a character");
  return !decoded_.empty();
}

void LineReader::detect_encoding() {
  const std::string_view start = undecoded_;
  for (const auto& [first_bytes, problem] : foreign_files) {
    if (start.starts_with(first_bytes)) throw InputError{{.file = name_}, problem};
  }
  // Without a byte-order mark, the zero half of the first letter shows the byte order.
  const bool half_zero = start.size() >= 2 && (start[0] == '\0') != (start[1] == '\0');
  encoding_ = Encoding::utf8;
  if (start.starts_with("\xff\xfe") || (half_zero && start[1] == '\0')) encoding_ = Encoding::utf16_little;
  if (start.starts_with("\xfe\xff") || (half_zero && start[0] == '\0')) encoding_ = Encoding::utf16_big;
}

void LineReader::decode_utf16() {
  const std::size_t high = encoding_ == Encoding::utf16_big ? 0 : 1;
  const auto unit_at = [&](std::size_t index) {
    return (byte_at(undecoded_, index + high) << 8U) | byte_at(undecoded_, index + 1 - high);
  };
  constexpr unsigned replacement_character = 0xfffd;
  std::size_t done = 0;
  for (; done + 2 <= undecoded_.size(); done += 2) {
    unsigned code = unit_at(done);
    if ((code & 0xfc00U) == 0xd800) {
      if (done + 4 > undecoded_.size()) break;  // Its other half is in the next chunk.
      if (const unsigned low = unit_at(done + 2); (low & 0xfc00U) == 0xdc00) {
        code = 0x10000 + ((code & 0x3ffU) << 10U) + (low & 0x3ffU);
        done += 2;
      }
    }
    append_utf8(decoded_, code >= 0xd800 && code <= 0xdfff ? replacement_character : code);
  }
  undecoded_.erase(0, done);
}

void LineReader::fail(std::string_view problem) const {
  throw InputError{{.file = name_, .line = line_number_ + 1}, problem};
}

std::string in_quotes(std::string_view text) {
  std::size_t shown = std::min<std::size_t>(text.size(), 100);
  while (shown > 0 && shown < text.size() && is_continuation(byte_at(text, shown))) --shown;
  std::string printable{text.substr(0, shown)};
  std::ranges::replace_if(printable, [](unsigned char byte) { return byte < ' '; }, ' ');
  return fmt::format("'{}{}'", printable, shown < text.size() ? "..." : "");
}

}  // namespace racksim
