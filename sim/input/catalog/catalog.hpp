// The named systems, devices, hosts, links, models and engines: those built in, and a user's own folder.
// An entry is an ordinary scenario block in which a value may be written with its provenance, as
// `{value: 432 GB, status: published, source: cdna5}`.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/input/catalog/built_in_catalog.hpp"
#include "sim/input/catalog/estimate.hpp"
#include "sim/input/values/map_reader.hpp"

namespace racksim {

inline constexpr std::array<std::string_view, 13> catalog_kinds{
    "systems", "devices", "architectures", "convolutions", "hosts",     "drives", "links",
    "models",  "engines", "runtimes",      "libraries",    "exchanges", "errors"};

struct Figure {
  std::string path;
  Node node;
  std::string status;
  std::string source;  ///< The full citation.
  std::string note;
  std::vector<std::string> range;  ///< The low and the high end, or nothing.

  [[nodiscard]] std::string value() const { return to_inline_yaml(node); }
};

struct CatalogEntry {
  std::string name;
  std::string description;
  Node body;  ///< With plain values.
  std::vector<Figure> figures;
  bool built_in = true;
};

/// Threads may share it.
class Catalog {
 public:
  Catalog();

  /// Adds the files `FOLDER/KIND/NAME.yaml`, which hide built-in entries of the same name.
  void add_folder(const std::filesystem::path& folder);

  [[nodiscard]] std::vector<std::string> names(std::string_view kind) const;
  [[nodiscard]] bool has(std::string_view kind, std::string_view name) const;

  /// In these two, an unknown name is an error at `named_at`.
  [[nodiscard]] std::string known_name(std::string_view kind, std::string_view name,
                                       const Origin& named_at) const;
  /// It lasts until the catalog ends or gains a folder.
  [[nodiscard]] const CatalogEntry& entry(std::string_view kind, std::string_view name,
                                          const Origin& named_at) const;

  /// If `field` is a bare name or a map with `discriminator`, merges it over that entry and returns the name.
  std::optional<std::string> inherit(const Field& field, std::string_view kind,
                                     std::string_view discriminator) const;

  /// A copy in which the value at one dotted path of an entry is `value`, also for entries based on that one.
  [[nodiscard]] Catalog with(std::string_view kind, std::string_view name, std::string path,
                             std::string value) const;

  /// The figures with a range whose values a resolved scenario holds, as it inherited them.
  [[nodiscard]] std::vector<Estimate> estimates_in(const Node& resolved) const;

 private:
  /// The file alone, without its base.
  [[nodiscard]] CatalogEntry read_file(const std::string& where, bool built_in) const;
  [[nodiscard]] CatalogEntry load(std::string_view kind, const std::string& name, bool built_in,
                                  int depth) const;
  void take_figures(const Field& field, std::vector<Figure>& figures) const;

  /// A study would otherwise merge each entry again for each of its runs.
  struct Loaded {
    std::mutex mutex;
    std::map<std::string, CatalogEntry> entries;
  };

  std::shared_ptr<Loaded> loaded_ = std::make_shared<Loaded>();
  std::map<std::string, const BuiltInFile*, std::less<>> built_in_;  ///< By `kind/name`.
  std::map<std::string, std::filesystem::path, std::less<>> own_;
  std::map<std::string, std::string, std::less<>> citations_;
  std::map<std::string, std::map<std::string, std::string>> changes_;  ///< By `kind/name` and path.
};

const Section& figure_section();

}  // namespace racksim
