#include "sim/input/files/json_record.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <nlohmann/json.hpp>

#include "sim/core/text.hpp"

namespace racksim {
namespace {

class Collector final : public nlohmann::json_sax<nlohmann::json> {
 public:
  std::vector<std::string> keys;
  std::vector<JsonRecord::Value> values;
  std::size_t stopped_at = 0;  ///< In bytes, if the text is not JSON.

  bool null() override { return keep({}); }
  bool boolean(bool value) override { return keep(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return keep(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return keep(std::to_string(value)); }
  bool number_float(number_float_t /*rounded*/, const string_t& written) override { return keep(written); }
  bool string(string_t& value) override { return keep(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(depth_ == 0 || keep("{...}")); }
  bool start_array(std::size_t /*size*/) override { return open(keep("[...]")); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (depth_ == 1) keys.push_back(name);
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    stopped_at = position;
    return false;
  }

 private:
  bool keep(std::string_view text) {
    // No number or date is this long, while a generated text may be far longer.
    const std::string_view kept = text.substr(0, 200);
    if (depth_ == 1) values.push_back({std::string{kept}, {}});
    if (depth_ == 2 && values.back().is_list()) values.back().items.emplace_back(kept);
    return depth_ > 0;
  }

  bool open(bool allowed) {
    ++depth_;
    return allowed;
  }

  bool close() {
    --depth_;
    return true;
  }

  std::size_t depth_ = 0;
};

/// Python writes `NaN` and `Infinity` bare. They become strings of the same length, so positions stay right.
std::string with_infinities_quoted(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> words{
      {{"NaN", R"("?")"}, {"Infinity", R"("inf"   )"}, {"-Infinity", R"("-inf"   )"}}};
  std::string json{text};
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') in_string = !in_string;
    if (in_string) {
      if (text[i] == '\\') ++i;
      continue;
    }
    for (const auto& [bare, quoted] : words) {
      if (!text.substr(i).starts_with(bare)) continue;
      json.replace(i, bare.size(), quoted);
      i += bare.size() - 1;
    }
  }
  return json;
}

[[noreturn]] void refuse_text(std::string_view text, std::size_t stopped_at, Origin start) {
  if (stopped_at == 0)
    throw InputError{start, "expected one JSON object, {...}, for each request, each on a line of its own"};
  const std::string_view before = text.substr(0, stopped_at - 1);
  start.line += static_cast<int>(std::ranges::count(before, '\n'));
  start.column = static_cast<int>(before.size() - (before.rfind('\n') + 1)) + 1;
  throw InputError{start, stopped_at > text.size() ? "the JSON ends here with a bracket or quote still open"
                                                   : "this is not valid JSON"};
}

}  // namespace

JsonRecord::JsonRecord(std::string_view text, std::string_view file, int line) : file_{file}, line_{line} {
  Collector collector;
  if (!nlohmann::json::sax_parse(text, &collector)) {
    collector = {};
    const std::string mended = with_infinities_quoted(text);
    if (!nlohmann::json::sax_parse(std::string_view{mended}, &collector))
      refuse_text(text, collector.stopped_at, origin({}));
    for (Value& value : collector.values) {
      if (value.text == "?") value.text = "NaN";
    }
  }
  keys_.names = std::move(collector.keys);
  values_ = std::move(collector.values);
}

CsvCell JsonRecord::cell(std::string_view key) const {
  const std::size_t found = place(key);
  return {values_[found].text, file_, line_, keys_.names[found]};
}

const std::vector<std::string>& JsonRecord::list(std::string_view key) const {
  const Value& value = values_[place(key)];
  if (!value.is_list()) throw cell(key).error("is not a list");
  return value.items;
}

Origin JsonRecord::origin(std::string_view key) const {
  return {.file = std::string{file_}, .line = line_, .key = std::string{key}};
}

std::optional<std::size_t> JsonRecord::find(std::string_view key) const {
  // The exact spelling is the usual one, and much the quicker to find.
  const auto exact = std::ranges::find(keys_.names, key);
  return exact != keys_.names.end() ? static_cast<std::size_t>(exact - keys_.names.begin()) : keys_.find(key);
}

std::size_t JsonRecord::place(std::string_view key) const {
  const std::optional<std::size_t> found = find(key);
  if (!found) {
    throw InputError{origin({}), "there is no key {}; this object has {}", in_quotes(key),
                     keys_.names.empty() ? "none" : join(keys_.names)};
  }
  if (std::ranges::count(keys_.names, keys_.names[*found]) > 1)
    throw InputError{origin(key), "is given twice; remove one"};
  return *found;
}

}  // namespace racksim
