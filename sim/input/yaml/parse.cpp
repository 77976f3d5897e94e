#include <algorithm>
#include <sstream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "sim/core/text.hpp"
#include "sim/input/files/line_reader.hpp"
#include "sim/input/yaml/limits.hpp"
#include "sim/input/yaml/node.hpp"
#include "sim/input/yaml/tree_builder.hpp"

namespace racksim {
namespace {

/// Refuses invisible characters that yaml-cpp would take for part of a key, or for the end of the file.
void check_characters(std::string_view line, const LineReader& lines) {
  const auto refuse = [&](std::size_t index, std::string_view problem) {
    throw InputError{{lines.name(), lines.line_number(), static_cast<int>(index) + 1}, problem};
  };
  const std::size_t indent = std::min(line.find_first_not_of(' '), line.size());
  if (line.substr(indent).starts_with("\u00a0")) {
    refuse(indent, "this line is indented with a no-break space; use ordinary spaces");
  }
  if (const std::size_t colon = line.find(":\u00a0"); colon < line.find_first_of("#\"'")) {
    refuse(colon + 1, "a no-break space follows the key; use an ordinary space");
  }
  if (line.substr(indent).starts_with("// ")) refuse(indent, "a comment starts with '#', not '//'");
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (static_cast<unsigned char>(line[i]) < ' ' && line[i] != '\t')
      refuse(i, "remove the control character here");
  }
}

std::string read_all(LineReader& lines) {
  std::string text;
  for (std::string line; lines.read(line);) {
    check_characters(line, lines);
    text.append(line).push_back('\n');
    if (text.size() > yaml_limits::file_bytes) {
      throw InputError{
          {.file = lines.name()}, "a YAML file may hold at most {} MiB", yaml_limits::file_bytes >> 20U};
    }
  }
  return text;
}

/// yaml-cpp scans to the end of a run of brackets, at a few hundred bytes each, before it reports the first.
void refuse_runaway_brackets(std::string_view text, const std::string& file_name) {
  constexpr int most_unclosed = 10'000;  // Brackets in comments and quotes count too, so leave room for them.
  int unclosed = 0;
  int line = 1;
  for (const char letter : text) {
    if (letter == '\n') ++line;
    if (letter == ']' || letter == '}') unclosed = std::max(0, unclosed - 1);
    if ((letter == '[' || letter == '{') && ++unclosed > most_unclosed)
      throw InputError{{file_name, line}, "values are nested more than {} deep", yaml_limits::depth};
  }
}

/// JSON writes a rare character as two escapes, neither valid alone, which yaml-cpp refuses.
std::string with_pairs_decoded(std::string_view json) {
  const auto letters = [&](std::size_t length) {
    return nlohmann::json::parse(fmt::format("\"{}\"", json.substr(0, length)), nullptr,
                                 /*allow_exceptions=*/false);
  };
  std::string yaml;
  while (!json.empty()) {
    const bool is_pair = json.starts_with("\\u") && !letters(6).is_string() && letters(12).is_string();
    const std::string_view piece = json.substr(0, is_pair ? 12 : json.starts_with('\\') ? 2 : 1);
    yaml += is_pair ? letters(12).get<std::string>() : piece;
    json.remove_prefix(piece.size());
  }
  return yaml;
}

std::string_view line_at(std::string_view text, int index) {
  for (; index > 0 && !text.empty(); --index) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find('\n'));
}

/// yaml-cpp's messages speak of its own workings; these say what to change.
InputError explained(const YAML::Exception& error, std::string_view text, const TreeBuilder& builder) {
  namespace says = YAML::ErrorMsg;
  const Origin origin = builder.origin_of(error.mark);
  const std::string& message = error.msg;
  if (message == says::END_OF_SEQ_FLOW)
    return {builder.unfinished(), "this list lacks a ',' or its closing ']'"};
  if (message == says::END_OF_MAP_FLOW)
    return {builder.unfinished(), "this map lacks a ',' or its closing '}'"};
  if (message == says::EOF_IN_SCALAR)
    return {builder.latest(), "a quote that opens after this is never closed"};
  if (message == says::FLOW_END) return {origin, "this bracket does not match an opening one"};
  if (message.starts_with(says::UNKNOWN_ANCHOR)) return {origin, "this alias names no earlier anchor"};
  if (message.starts_with(says::INVALID_ESCAPE)) {
    return {origin, "a backslash starts an escape within double quotes; use single quotes"};
  }
  const std::string_view line = line_at(text, error.mark.line);
  if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos) {
    return {origin, "this line is indented with a tab; YAML needs spaces"};
  }
  if (message == says::UNKNOWN_TOKEN) {
    return {origin, fmt::format("{} has a character that cannot start a value; remove it, or quote the value",
                                in_quotes(trimmed(line)))};
  }
  if (message == says::MAP_VALUE || message == says::END_OF_MAP || message == says::END_OF_SEQ ||
      message == says::BLOCK_ENTRY) {
    return {origin,
            "this does not fit what is above it; check the indentation, and that each key ends in ': '"};
  }
  return {origin, "this is not valid YAML: " + message};
}

Node parse(LineReader lines, const std::filesystem::path& folder) {
  std::string text = read_all(lines);
  if (trimmed(text).starts_with('{')) text = with_pairs_decoded(text);
  refuse_runaway_brackets(text, lines.name());
  TreeBuilder builder{text, lines.name(), folder};
  // yaml-cpp 0.7 overlooks an unclosed quote if the text ends with a line end, so end with a comment.
  std::istringstream stream{text + "#"};
  try {
    YAML::Parser parser{stream};
    if (parser.HandleNextDocument(builder))
      parser.HandleNextDocument(builder);  // The builder refuses a second.
  } catch (const YAML::Exception& error) {
    throw explained(error, text, builder);
  }
  return builder.take_root();
}

}  // namespace

Node parse_yaml(std::string_view text, const std::string& file_name, const std::filesystem::path& folder) {
  return parse({text, file_name, yaml_limits::file_bytes}, folder);
}

Node load_yaml(const std::filesystem::path& file, const Origin& named_at) {
  return parse({file, named_at, yaml_limits::file_bytes}, file.parent_path());
}

}  // namespace racksim
