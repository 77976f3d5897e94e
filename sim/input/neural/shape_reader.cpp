#include "sim/input/neural/shape_reader.hpp"

#include <deque>

#include <fmt/core.h>

#include "models/neural/llm_memory.hpp"
#include "sim/core/text.hpp"
#include "sim/input/neural/depths.hpp"
#include "sim/input/neural/layer_reader.hpp"
#include "sim/input/neural/weight_format_reader.hpp"

namespace racksim {
namespace {

class ShapeReader {
 public:
  explicit ShapeReader(const Field& field) : model_{field, llm_section()} {}

  LlmShape read(IdleKeys idle_keys) && {
    layers_ = model_.count("layers");
    mtp_layers_ = count_or("mtp_layers", 0);
    shape_.hidden = model_.count("hidden");
    shape_.vocab = model_.count("vocab");
    shape_.context = model_.count("context");
    shape_.tied_embeddings = model_.flag("tied_embeddings");
    shape_.vision_parameters = real(count_or("vision_parameters", 0));
    shape_.residual = {count_or("residual_streams", 1), count_or("residual_rank", 0),
                       count_or("residual_block", 0)};
    if (shape_.residual.streams == 1)
      model_.refuse("residual_rank", "has no effect without 'residual_streams'");
    read_counts();
    read_checkpoint();
    read_groups();
    read_layers();
    if (const CacheSize cache = cache_size({shape_}); cache.per_token + cache.per_window_token == Bytes{})
      model_.self().fail("needs at least one layer of attention that has a KV cache");
    settle_idle_keys(model_, idle_keys);
    for (Group& group : groups_) settle_idle_keys(group.keys, idle_keys);
    return std::move(shape_);
  }

 private:
  struct Group {
    MapReader keys;
    Depths depths;
  };

  // Keys of optional features get no default in the tree, so a resolved shape lists only what the model has.
  std::int64_t count_or(std::string_view name, std::int64_t usual) {
    return model_.has(name) ? model_.count(name) : usual;
  }

  void read_counts() {
    if (!model_.has("window")) model_.refuse("window_layers", "has no effect without 'window'");
    window_layers_ = count_or("window_layers", layers_);
    if (window_layers_ > layers_)
      model_.field("window_layers").fail("must be at most the {}", counted(layers_, "layer"));
    if (!model_.has("experts"))
      model_.refuse_each({"dense_layers", "quantise_experts_only"}, "has no effect without 'experts'");
    dense_layers_ = count_or("dense_layers", 0);
    if (dense_layers_ >= layers_)
      model_.field("dense_layers").fail("leaves no layer for the experts; it must be below {}", layers_);
  }

  static void read_stored_parts(MapReader& map, PartFormats& formats) {
    if (!map.has("stored_parts")) return;
    MapReader parts{map.field("stored_parts"), stored_parts_section()};
    read_part_formats(parts, formats);
  }

  void read_checkpoint() {
    if (model_.has("stored_precision")) shape_.stored = read_weight_format(model_.field("stored_precision"));
    if (model_.has("stored_kv")) shape_.stored_kv = static_cast<Precision>(model_.choice("stored_kv"));
    if (model_.has("quantise_experts_only") && model_.flag("quantise_experts_only")) {
      for (const Part part : {Part::attention, Part::ffn, Part::shared_experts})
        shape_.stored_parts.set(part, Precision::bf16);
    }
    read_stored_parts(model_, shape_.stored_parts);
  }

  void read_groups() {
    if (!model_.has("groups")) return;
    for (const Field& entry : model_.field("groups").named_entries()) {
      MapReader keys{entry, layer_group_section()};
      if (keys.has("stored_parts")) {
        MapReader{keys.field("stored_parts"), stored_parts_section()}.refuse("head", "is the whole model's");
      }
      Depths depths = read_depths(keys.field("at"), layers_, mtp_layers_);
      groups_.push_back({std::move(keys), std::move(depths)});
    }
  }

  [[nodiscard]] LayerDefaults defaults_at(std::int64_t depth) const {
    const auto windowed_before = [&](std::int64_t each) {
      return (each * window_layers_ + layers_ - 1) / layers_;
    };
    return {depth < layers_ ? windowed_before(depth + 1) > windowed_before(depth) : window_layers_ == layers_,
            depth < dense_layers_};
  }

  void read_layers() {
    std::map<std::pair<std::vector<MapReader*>, LayerDefaults>, Layer> known;
    for (std::int64_t depth = 0; depth < layers_ + mtp_layers_; ++depth) {
      std::vector<MapReader*> maps{&model_};
      for (Group& group : groups_) {
        if (group.depths.contains(depth)) maps.push_back(&group.keys);
      }
      const auto [entry, added] = known.try_emplace({maps, defaults_at(depth)});
      Layer& layer = entry->second;
      if (added) {
        LayerKeys keys{maps, use_};
        layer = read_layer(keys, defaults_at(depth), shape_);
        layer.stored = shape_.stored_parts;
        for (MapReader* map : maps) read_stored_parts(*map, layer.stored);
      }
      layer.predicts = depth >= layers_;
      if (layer.predicts && std::holds_alternative<Recurrence>(layer.mixer))
        model_.field("mtp_layers").fail("cannot be recurrent; give them another 'mixer' in a group at: mtp");
      shape_.add(layer);
    }
  }

  void settle_idle_keys(MapReader& map, IdleKeys idle_keys) {
    std::vector<std::string_view> idle;
    for (const LayerKey& each : layer_keys()) {
      const std::string_view name = each.declared.name;
      const Node* entry = map.self().node->find(name);
      const auto use = use_.find(entry);
      if (entry == nullptr || (use != use_.end() && use->second)) continue;
      idle.push_back(name);
      if (idle_keys == IdleKeys::erase) continue;
      map.refuse(name, use != use_.end() ? "is replaced by a group in every layer"
                                         : fmt::format("has no effect {}", each.idle));
    }
    if (idle_keys == IdleKeys::refuse) return;
    // Nulls keep the places that other readers point to.
    for (const std::string_view name : idle) map.self().node->set(name, Node{.text = "null"});
  }

  MapReader model_;
  std::deque<Group> groups_;
  KeyUse use_;
  LlmShape shape_;
  std::int64_t layers_ = 0;
  std::int64_t mtp_layers_ = 0;
  std::int64_t window_layers_ = 0;
  std::int64_t dense_layers_ = 0;
};

}  // namespace

LlmShape read_shape_keys(const Field& field, IdleKeys idle_keys) {
  return ShapeReader{field}.read(idle_keys);
}

}  // namespace racksim
