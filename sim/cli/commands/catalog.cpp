#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/core/text.hpp"
#include "sim/input/deployment/deployment_reader.hpp"
#include "sim/input/deployment/fleet_reader.hpp"
#include "sim/output/grid.hpp"
#include "sim/output/json.hpp"

namespace racksim::cli {
namespace {

Origin here() { return {"racksim catalog"}; }

std::vector<CatalogEntry> policies() {
  std::vector<CatalogEntry> entries;
  for (const Family* family : {&routing_family(), &batching_family(), &admission_family()}) {
    const std::string_view role = family->common.name.substr(family->common.name.rfind('.') + 1);
    for (const Section& policy : family->variants) {
      CatalogEntry& entry = entries.emplace_back(
          CatalogEntry{std::string{policy.name}, fmt::format("{}: {}", role, policy.help), Node::map()});
      for (const Section* section : {&policy, &family->common}) {
        for (const Parameter& key : section->keys) {
          entry.body.set(key.name,
                         Node::scalar(key.fallback.empty() ? std::string{key.help}
                                                           : fmt::format("{} ({})", key.help, key.fallback)));
        }
      }
    }
  }
  return entries;
}

std::vector<std::string> all_kinds() {
  std::vector<std::string> kinds{catalog_kinds.begin(), catalog_kinds.end()};
  kinds.emplace_back("policies");
  return kinds;
}

std::string kind_named(const Catalog& catalog, const std::string& word) {
  const std::string lowered = lower_case(word);
  for (const std::string& kind : all_kinds()) {
    if (kind == lowered || kind == lowered + "s" ||
        (lowered.ends_with('y') && kind == lowered.substr(0, lowered.size() - 1) + "ies"))
      return kind;
  }
  for (const std::string_view kind : catalog_kinds) {
    if (catalog.has(kind, lowered))
      throw InputError{here(), "a kind comes first, as in `racksim catalog {} {}`", kind, lowered};
  }
  throw InputError{here(), "unknown kind '{}'; {}", word, suggest(word, all_kinds())};
}

std::vector<CatalogEntry> entries_of(const Catalog& catalog, const std::string& kind) {
  if (kind == "policies") return policies();
  return mapped(catalog.names(kind), [&](const auto& name) { return catalog.entry(kind, name, here()); });
}

CatalogEntry entry_named(const Catalog& catalog, const std::string& kind, const std::string& name) {
  if (kind != "policies") return catalog.entry(kind, name, here());
  std::vector<std::string> names;
  for (CatalogEntry& policy : policies()) {
    if (policy.name == lower_case(name)) return std::move(policy);
    names.push_back(policy.name);
  }
  throw InputError{here(), "unknown policy '{}'; {}", name, suggest(name, names)};
}

Json entry_json(const CatalogEntry& entry) {
  Json figures = Json::object();
  for (const Figure& figure : entry.figures) {
    figures[figure.path] = {{"value", figure.value()},
                            {"status", figure.status},
                            {"source", figure.source},
                            {"note", figure.note}};
    figures[figure.path]["range"] = figure.range.empty() ? Json() : Json(figure.range);
  }
  return {{"description", entry.description},
          {"built_in", entry.built_in},
          {"values", to_json(entry.body)},
          {"figures", figures}};
}

std::string entry_text(const CatalogEntry& entry) {
  std::vector<GridRow> rows;
  std::vector<std::string> sources;
  for (const Figure& figure : entry.figures) {
    auto source = std::ranges::find(sources, figure.source);
    if (source == sources.end()) source = sources.insert(source, figure.source);
    const bool is_long = figure.value().size() > 60;
    rows.push_back({figure.path, is_long ? "as above" : figure.value(), join(figure.range, " to "),
                    figure.status, fmt::format("[{}]", source - sources.begin() + 1), figure.note});
  }
  std::string text = fmt::format("{}: {}\n", entry.name, entry.description);
  if (!entry.body.children.empty()) text += "\n" + to_yaml(entry.body);
  if (!rows.empty()) text += "\nFigures\n" + render_grid(rows) + "\nSources\n";
  for (std::size_t i = 0; i < sources.size(); ++i) text += fmt::format("  [{}] {}\n", i + 1, sources[i]);
  return text;
}

ExitStatus show_catalog(const Arguments& arguments) {
  const Catalog catalog = open_catalog(arguments);
  const std::vector<std::string>& words = arguments.operands;
  Json json = json_document("catalog");
  std::vector<std::string> pages;
  for (const std::string& kind : words.empty() ? all_kinds() : std::vector{kind_named(catalog, words[0])}) {
    const std::vector<CatalogEntry> entries =
        words.size() == 2 ? std::vector{entry_named(catalog, kind, words[1])} : entries_of(catalog, kind);
    std::vector<GridRow> rows;
    for (const CatalogEntry& entry : entries) {
      json[kind][entry.name] = entry_json(entry);
      rows.push_back({entry.name, entry.description});
    }
    pages.push_back(words.size() == 2 ? entry_text(entries.front())
                                      : fmt::format("{}\n{}", kind, render_grid(rows)));
  }
  if (words.size() < 2)
    pages.emplace_back("`racksim catalog KIND NAME` shows an entry's figures and their sources.\n");
  print(arguments.has("json") ? json_text(json) : join(pages, "\n"));
  return ExitStatus::done;
}

}  // namespace

Command catalog_command() {
  return {"catalog",
          "[KIND [NAME]]",
          0,
          2,
          "List the systems, devices, links, models, engines and policies, with sources.",
          {option::json, option::catalog},
          show_catalog};
}

}  // namespace racksim::cli
