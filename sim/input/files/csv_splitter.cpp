#include "sim/input/files/csv_splitter.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <csv.h>

namespace racksim {
namespace {

constexpr std::array<std::string_view, 7> padding{"\x1a", "\u00a0", "\u200b", "\ufeff", " ", "\t", "\n"};

/// Beside a quote, libcsv passes over plain spaces and tabs alone.
std::string without_odd_blanks_at_quotes(std::string_view line) {
  std::string text{line};
  for (const std::string_view blank : std::span{padding}.first(4)) {
    boost::replace_all(text, std::string{blank} + '"', "\"");
    boost::replace_all(text, '"' + std::string{blank}, "\"");
  }
  return text;
}

}  // namespace

std::string_view without_padding(std::string_view text) {
  const auto visible = [](unsigned char byte) { return byte > ' ' && byte < 0x80; };
  while (!text.empty() && !(visible(text.front()) && visible(text.back()))) {
    const std::size_t size = text.size();
    for (const std::string_view blank : padding) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
    if (text.size() == size) break;
  }
  return text;
}

CsvSplitter::CsvSplitter(char separator)
    : parser_{new csv_parser{}, [](csv_parser* parser) {
                csv_free(parser);
                delete parser;
              }} {
  csv_init(parser_.get(), CSV_STRICT);
  csv_set_blk_size(parser_.get(), 4096);  // Its buffer grows by this much at a time.
  csv_set_delim(parser_.get(), static_cast<unsigned char>(separator));
}

CsvSplitter::Row CsvSplitter::split(std::string_view line) {
  const auto is_odd = [](unsigned char byte) { return byte >= 0x80 || byte == 0x1a; };
  std::string plain;
  if (line.find('"') != std::string_view::npos && std::ranges::any_of(line, is_odd))
    line = plain = without_odd_blanks_at_quotes(line);
  for (std::size_t done = 0; (done = parse(line)) < line.size(); line.remove_prefix(done + 1)) {
    if (parser_->quoted != 0) return Row::text_after_quote;
    // Strict parsing also stops at the quote in `19" rack`, which is only a character.
    csv_set_opts(parser_.get(), 0);
    parse(line.substr(done, 1));
    csv_set_opts(parser_.get(), CSV_STRICT);
  }
  parse("\n");
  if (parser_->quoted != 0) return Row::open_quote;
  cells_.resize(std::exchange(filled_, 0));
  return Row::whole;
}

std::size_t CsvSplitter::parse(std::string_view text) {
  const auto keep = [](void* cell, std::size_t size, void* splitter) {
    CsvSplitter& self = *static_cast<CsvSplitter*>(splitter);
    if (self.filled_ == self.cells_.size()) self.cells_.emplace_back();
    self.cells_[self.filled_++] = without_padding({static_cast<const char*>(cell), size});
  };
  return csv_parse(parser_.get(), text.data(), text.size(), keep, nullptr, this);
}

}  // namespace racksim
