#include "sim/input/deployment/bound_key.hpp"

#include <algorithm>

#include "sim/input/values/entry_keys.hpp"

namespace racksim {
namespace {

struct KeyReader {
  MapReader* map;
  std::string_view name;
  const Catalog* catalog;

  void operator()(double* value) const { *value = map->number(name); }
  void operator()(bool* value) const { *value = map->flag(name); }
  void operator()(std::int64_t* value) const { *value = map->count(name); }
  void operator()(Bytes* value) const { *value = Bytes{map->number(name)}; }
  void operator()(MemoryRule* value) const { *value = static_cast<MemoryRule>(map->choice(name)); }
  void operator()(SchedulerKind* value) const { *value = static_cast<SchedulerKind>(map->choice(name)); }
  void operator()(std::optional<double>* value) const { *value = map->number_if_given(name); }
  void operator()(const EntryNames& list) const {
    *list.names = read_entry_names(*map, name, *catalog, list.kind);
  }
  void operator()(std::vector<std::int64_t>* values) const {
    values->clear();
    if (!map->has(name)) return;
    for (const Field& item : map->field(name).items())
      values->push_back(static_cast<std::int64_t>(item.number(Dimension::count, one_to(1e6))));
    std::ranges::sort(*values);
    if (std::ranges::adjacent_find(*values) != values->end()) map->field(name).fail("has a number twice");
  }
};

}  // namespace

void read_bound_keys(const BoundKeys& keys, MapReader& map, const Catalog& catalog) {
  for (const BoundKey& key : keys) std::visit(KeyReader{&map, key.declared.name, &catalog}, key.field);
}

std::vector<Parameter> declarations_of(const BoundKeys& keys, unsigned traits) {
  std::vector<Parameter> declared;
  for (const BoundKey& key : keys) {
    if ((key.traits & traits) == traits) declared.push_back(key.declared);
  }
  return declared;
}

}  // namespace racksim
