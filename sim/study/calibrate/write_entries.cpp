#include <algorithm>
#include <map>
#include <set>
#include <span>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/deployment/engine_reader.hpp"
#include "sim/input/values/quantity.hpp"
#include "sim/output/atomic_file.hpp"
#include "sim/study/calibrate/calibrate.hpp"
#include "sim/study/calibrate/entry_file.hpp"

namespace racksim::calibrate {
namespace {

/// An engine's range stands for other hosts and releases, so a fit that falls within it does not remove it.
std::vector<std::string> kept_range(const KeyChange& key, const std::vector<Figure>& before) {
  const auto old = std::ranges::find(before, key.path, &Figure::path);
  if (old == before.end() || old->range.empty()) return {};
  const auto number = [&](const std::string& text) {
    return parse_quantity(text, engine_section().find(key.path.substr(key.path.rfind('.') + 1))->dimension,
                          {});
  };
  const bool within =
      number(old->range.front()) <= number(key.after) && number(key.after) <= number(old->range.back());
  return within ? old->range : std::vector<std::string>{};
}

Node measured_figure(Node value, const EntryFit& fit, std::string note) {
  Node figure = Node::map();
  figure.set("value", std::move(value));
  figure.set("status", Node::scalar("measured"));
  figure.set("source", Node::scalar(join(fit.sources, "; ")));
  if (!note.empty()) figure.set("note", Node::scalar(std::move(note)));
  return figure;
}

Node fitted_figure(const KeyChange& key, const EntryFit& fit, const Catalog& catalog) {
  const CrossValidation& validation = fit.validation;
  // The joint fit's errors stand once, with its bands.
  const std::string note =
      fit.is_joint()
          ? ""
          : fmt::format("fitted to {} {} rows, with a median error of {:.1f}%, and {:.1f}% with {} left out",
                        fit.rows, kind_name(fit.kind), 100 * validation.all.fitted.median,
                        100 * validation.all.held_out.median, validation.what_was_held_out());
  Node figure = measured_figure(Node::scalar(key.after), fit, note);
  const bool keeps = !fit.is_joint() && fit.kind == MeasurementKind::serving && key.target.kind == "engines";
  Node range = Node::list();
  for (const std::string& end :
       keeps ? kept_range(key, catalog.entry("engines", key.target.name, {}).figures) : key.range)
    range.children.push_back(Node::scalar(end));
  if (!range.children.empty()) figure.set("range", std::move(range));
  return figure;
}

Node band_figure(const ErrorBand& band, std::string_view left_out, const EntryFit& fit) {
  Node ranges = Node::map();
  for (std::size_t index = 0; const auto [low, high] : band.ranges) {
    Node& ends = ranges.set(ErrorBand::names.at(index++), Node::list());
    for (const double end : {low, high}) ends.children.push_back(Node::scalar(fmt::format("{:.3g}", end)));
  }
  return measured_figure(std::move(ranges), fit,
                         fmt::format("of runs whose {} was left out of the fit", left_out));
}

/// The stacks of earlier fits stay, since their constants have moved only as far as these runs pulled them.
void put_errors(Node& entry, const EntryFit& fit, const Catalog& catalog) {
  std::map<std::string, std::int64_t> runs;
  for (const Stack& stack : read_error_table(catalog).measured) runs[stack.text()] = stack.runs;
  for (const Stack& stack : fit.stacks) runs[stack.text()] = stack.runs;
  Node measured = Node::list();
  for (const auto& [text, count] : runs)
    measured.children.push_back(Node::scalar(fmt::format("{} {}", text, count)));
  Node engines = Node::map();
  for (const auto& [engine, bands] : fit.validation.bands) {
    Node& owner = engine.empty() ? entry : engines.set(engine, Node::map());
    for (const auto& [name, band] : bands) owner.set(name, band_figure(band, name, fit));
  }
  if (!engines.children.empty()) entry.set("engines", std::move(engines));
  entry.set("measured", std::move(measured));
}

struct Draft {
  Node entry;
  std::map<std::string, std::set<std::string>> devices;  ///< By the prefix of their `calibrated_on`.
};

void put_calibrated_on(Draft& draft) {
  for (const auto& [prefix, devices] : draft.devices) {
    Node list = Node::list();
    for (const std::string& device : devices) list.children.push_back(Node::scalar(device));
    put_path(draft.entry, prefix + "calibrated_on", std::move(list));
  }
}

void refuse_loss(const std::filesystem::path& file, const Node& entry, const std::filesystem::path& folder) {
  if (!std::filesystem::exists(file)) return;
  const std::string lost = first_lost(load_yaml(file, {"--output"}), entry);
  if (lost.empty()) return;
  throw InputError{{file.string()},
                   fmt::format("has '{}', which the new entry would lose, so nothing was written; add "
                               "--catalog {} to build on it, or write to another folder",
                               lost, folder.string())};
}

}  // namespace

void write_entries(Calibration& calibration, const Catalog& catalog, const std::filesystem::path& folder,
                   bool whole) {
  std::map<std::filesystem::path, Draft> drafts;
  const auto draft_of = [&](const Target& target) -> Draft& {
    Draft& draft = drafts[folder / target.kind / (target.name + ".yaml")];
    if (draft.entry.is_null())
      draft.entry = (whole ? whole_entry : entry_to_amend)(catalog, target.kind, target.name);
    return draft;
  };
  for (const EntryFit& fit : calibration.fits) {
    for (const KeyChange& key : fit.keys) {
      if (key.after.empty()) continue;
      Draft& draft = draft_of(key.target);
      put_path(draft.entry, key.path, fitted_figure(key, fit, catalog));
      // Rows of the fabric are of systems, and say nothing of a device's kernels.
      if (!is_of_fabric(fit.kind) && key.target.kind != "runtimes" && key.target.kind != "engines")
        draft.devices[key.target.prefix].insert(fit.devices.begin(), fit.devices.end());
    }
    for (const Stack& stack : fit.stacks)
      draft_of({"engines", stack.engine, ""}).devices[""].insert(stack.device);
    if (!fit.stacks.empty()) put_errors(draft_of({"errors", "serving", ""}).entry, fit, catalog);
  }
  for (auto& [file, draft] : drafts) {
    put_calibrated_on(draft);
    refuse_loss(file, draft.entry, folder);
  }
  for (const auto& [file, draft] : drafts) {
    std::filesystem::create_directories(file.parent_path());
    check_output_path(file);
  }
  for (const auto& [file, draft] : drafts) {
    const std::string text = to_yaml(draft.entry);
    write_atomically(file, std::as_bytes(std::span{text}));
    calibration.files.push_back(file.string());
  }
}

}  // namespace racksim::calibrate
