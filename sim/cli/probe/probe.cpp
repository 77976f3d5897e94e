#include "sim/cli/probe/probe.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/core/text.hpp"
#include "sim/output/grid.hpp"
#include "sim/output/json.hpp"
#include "sim/output/json_values.hpp"

namespace racksim::cli {
namespace {

std::vector<ProbeKind> probe_kinds() {
  return {gemm_probe(),       attention_probe(), conv_probe(), collective_probe(),
          all_reduce_probe(), exchange_probe(),  copy_probe(), peak_probe()};
}

std::vector<Option> options_of(const ProbeKind& kind) {
  std::vector<Option> options = kind.needed;
  options.insert(options.end(), kind.optional.begin(), kind.optional.end());
  options.insert(options.end(), {option::json, option::catalog, option::quiet});
  return options;
}

bool lists(const std::vector<Option>& options, std::string_view name) {
  return std::ranges::find(options, name, &Option::name) != options.end();
}

std::string needed_words(const ProbeKind& kind) {
  std::string words;
  for (const Option& each : kind.needed)
    words += fmt::format("{}--{} {}", words.empty() ? "" : " ", each.name, each.value);
  return words;
}

std::string usage(const ProbeKind& kind) {
  std::string line = fmt::format("racksim probe {} {}", kind.name, needed_words(kind));
  for (const Option& each : kind.optional)
    line += fmt::format(" [--{}{}{}]", each.name, each.value.empty() ? "" : " ", each.value);
  return line;
}

void check_options(const ProbeKind& kind, const Arguments& arguments) {
  const Origin origin{fmt::format("racksim probe {}", kind.name)};
  const std::vector<Option> allowed = options_of(kind);
  for (const auto& [name, values] : arguments.options) {
    if (!lists(allowed, name))
      throw InputError{origin, "--{} is for another kind of probe; usage: {}", name, usage(kind)};
    if (values.size() > 1 && !std::ranges::find(allowed, name, &Option::name)->repeatable)
      throw InputError{origin, "--{} is given twice", name};
  }
  for (const Option& each : kind.needed) {
    if (!arguments.has(each.name))
      throw InputError{origin, "--{} is missing; usage: {}", each.name, usage(kind)};
  }
}

Json json_value(std::monostate /*none*/) { return nullptr; }
Json json_value(const auto& value) { return value; }

template <class Value>
Json json_value(const ProbeMap<Value>& map) {
  Json json = Json::object();
  for (const auto& [name, value] : map) json[std::string{name}] = value;
  return json;
}

std::string json_of(const ProbeAnswer& answer) {
  Json json = json_document("probe");
  json["time_s"] = or_null(answer.time_s);
  json["bound"] = answer.time_s ? Json(answer.bound) : Json();
  for (const ProbeFigure& figure : answer.figures) {
    json[std::string{figure.field}] =
        std::visit([](const auto& value) { return json_value(value); }, figure.value);
  }
  if (answer.add_json) answer.add_json(json);
  json["warnings"] = answer.warnings;
  return json_text(json);
}

std::string report_of(const ProbeAnswer& answer) {
  if (!answer.tables.empty()) return fmt::format("{}\n\n{}", answer.question, answer.tables);
  std::vector<GridRow> rows;
  if (answer.time_s)
    rows = {{"time", format_seconds(*answer.time_s)}, {"bound by", std::string{answer.bound}}};
  for (const ProbeFigure& figure : answer.figures) {
    if (std::holds_alternative<std::monostate>(figure.value)) continue;
    std::string label{figure.label};
    for (const auto line : std::views::split(figure.text, '\n'))
      rows.push_back({std::exchange(label, {}), std::string{line.begin(), line.end()}});
  }
  return fmt::format("{}\n\n{}", answer.question, render_grid(rows));
}

ExitStatus probe(const Arguments& arguments) {
  const std::vector<ProbeKind> kinds = probe_kinds();
  Node name = Node::scalar(arguments.operands.front(), {"racksim probe"});
  const ProbeKind& kind = kinds[choose(Field{&name}, mapped(kinds, &ProbeKind::name), "kind")];
  check_options(kind, arguments);
  const ProbeAnswer answer = kind.answer(arguments);
  print_warnings(arguments, answer.warnings);
  print(arguments.has("json") ? json_of(answer) : report_of(answer));
  return ExitStatus::done;
}

}  // namespace

Command probe_command() {
  std::vector<Option> options;
  std::vector<Command> kinds;
  for (const ProbeKind& kind : probe_kinds()) {
    kinds.push_back({kind.name, needed_words(kind), 0, 0, kind.help, options_of(kind)});
    for (const Option& each : options_of(kind)) {
      if (!lists(options, each.name)) options.push_back(each);
      std::ranges::find(options, each.name, &Option::name)->repeatable |= each.repeatable;
    }
  }
  return {
      "probe",
      "KIND",
      1,
      1,
      "Predict one microbenchmark: gemm, attention, conv, collective, all-reduce, exchange, copy or peak.",
      options,
      probe,
      kinds};
}

ProbeFigure word_figure(std::string_view field, std::string_view label, std::string_view word) {
  return {field, std::string{word}, label, std::string{word}};
}

ProbeFigure count_figure(std::string_view field, std::string_view label, std::int64_t count) {
  return {field, count, label, format_count(count)};
}

ProbeFigure seconds_figure(std::string_view field, std::string_view label, double seconds) {
  return {field, seconds, label, format_seconds(seconds)};
}

ProbeFigure rate_figure(std::string_view field, std::string_view label, Bytes bytes, double seconds) {
  if (seconds == 0) return {field};
  const Bandwidth rate{bytes.value / seconds};
  return {field, rate.value, label, format_bandwidth(rate)};
}

}  // namespace racksim::cli
