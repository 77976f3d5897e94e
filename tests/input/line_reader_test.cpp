#include "sim/input/files/line_reader.hpp"

#include <vector>

#include <doctest/doctest.h>

#include "tests/input/refusal.hpp"
#include "tests/support/scratch.hpp"

namespace racksim::testing::line_reader_test {
namespace {

using namespace std::string_view_literals;
using Lines = std::vector<std::string>;

Lines lines_of(std::string_view bytes) {
  LineReader reader{bytes, "t.txt", 1U << 20U};
  Lines lines;
  for (std::string line; reader.read(line);) lines.push_back(line);
  return lines;
}

std::string refusal(std::string_view bytes) {
  return refusal_of([&] { lines_of(bytes); });
}

TEST_CASE("lines end in LF, CRLF or CR, and the last needs no end") {
  CHECK(lines_of("a\nb\r\n\r\nc\rd") == Lines{"a", "b", "", "c", "d"});
  CHECK(lines_of("").empty());
}

TEST_CASE("every encoding of a text gives the same UTF-8") {
  for (const std::string_view bytes :
       {"5\xc2\xb5\n"sv, "\xef\xbb\xbf\x35\xc2\xb5"sv, "5\xb5"sv, "\xff\xfe\x35\0\xb5\0"sv,
        "\xfe\xff\0\x35\0\xb5"sv, "5\0\xb5\0\r\0\n\0"sv, "\0\x35\0\xb5"sv}) {
    CHECK(lines_of(bytes) == Lines{"5\u00b5"});
  }
}

TEST_CASE("UTF-8 and Latin-1 are told apart however late their first letter comes") {
  const std::string ascii(100'000, 'a');
  CHECK(lines_of(ascii + "\n\xc2\xb5\n\xe9t\xe9") == Lines{ascii, "\u00b5", "\u00e9t\u00e9"});
}

TEST_CASE("a Latin-1 letter that could begin a UTF-8 one is kept at the end of a line") {
  CHECK(lines_of("caf\xe9\nna\xc2") == Lines{"caf\u00e9", "na\u00c2"});
}

TEST_CASE("UTF-16 needs no byte-order mark, whatever it starts with") {
  for (const std::string start : {"\r\n", "\t\t", "# "})
    CHECK(lines_of(as_utf16(start + "a,b").substr(2)) == lines_of(start + "a,b"));
  CHECK(lines_of("\x2d\x4e,\0b\0"sv) == Lines{"\u4e2d,b"});
}

TEST_CASE("a byte-order mark outranks letters that look like the other order") {
  std::string bytes = "\xff\xfe";
  std::string rule;
  for (int count = 0; count < 20; ++count) {
    bytes += "\x00\x25"sv;
    rule += "\u2500";
  }
  CHECK(lines_of(bytes) == Lines{rule});
}

TEST_CASE("a line end or a character may straddle two reads") {
  // The reader takes 65,536 bytes at a time.
  const std::string first(65'535, 'a');
  CHECK(lines_of(first + "\r\nb") == Lines{first, "b"});
  CHECK(lines_of(first + "\u00b5") == Lines{first + "\u00b5"});
  const std::string half(32'766, 'a');
  CHECK(lines_of(as_utf16(half).append("\x3d\xd8\x00\xde"sv)) == Lines{half + "\U0001f600"});
}

TEST_CASE("what is not text is refused by name") {
  CHECK(refusal("\x1f\x8b\x08") == "t.txt: this is a gzip file; unpack it first");
  CHECK(refusal("PK\x03\x04") == Holding{"workbook"});
  CHECK(refusal("one\ntw\0o"sv) == Holding{"t.txt:2: this is not text"});
  CHECK(refusal("\0\0\0\0\0\0"sv) == Holding{"t.txt:1: this is not text"});
  CHECK(refusal("a\n\xf5\x80\x80\x80") == "t.txt:2: this is not valid UTF-8");
  CHECK(refusal(as_utf16("ab") + "c") == Holding{"middle of a character"});
  CHECK(refusal(as_utf16("a\nb").append("\x00\xde\x63\x00"sv)) == "t.txt:2: this is not valid UTF-16");
  CHECK(refusal(std::string(2U << 20U, 'a')) == "t.txt:1: this line is longer than 1 MiB");
}

TEST_CASE("a missing file or a folder is reported where it was named") {
  const Scratch scratch;
  const auto open = [](const std::filesystem::path& file) {
    return refusal_of([&] { const LineReader reader{file, {"s.yaml", 3, 9}, 100}; });
  };
  CHECK(open("absent.csv") == "s.yaml:3:9: cannot read 'absent.csv': no such file or directory");
  CHECK(open(scratch.path()) == "s.yaml:3:9: '" + scratch.path().string() + "' is a folder, not a file");
}

}  // namespace
}  // namespace racksim::testing::line_reader_test
