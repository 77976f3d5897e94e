#include <algorithm>

#include "models/device/kernels/attention.hpp"
#include "models/device/kernels/gemm.hpp"
#include "models/device/kernels/kernel_model.hpp"

namespace racksim {
namespace {

/// Engines merge about half of the element-wise kernels into their neighbours.
constexpr double unfused_share = 0.5;
constexpr double most_grouped_rows = 512;

/// The rows that an expert's last tile wastes. A kernel picks small tiles for few rows, and at most 128.
double padding_rows(double rows, const Architecture& architecture) {
  constexpr double largest_tile = 128;
  return (architecture.matrix_rows + largest_tile * rows / (rows + largest_tile)) / 2;
}

class Roofline final : public KernelModel {
 public:
  Roofline(const DeviceSpec& device, const EngineSpec& engine)
      : device_{&device},
        speeds_{engine.speeds},
        fixed_{engine.fixed},
        narrow_prefill_{engine.narrow_prefill_attention},
        kernel_s_{device.architecture.kernel_overhead_s * fixed_.kernel_share} {}

  [[nodiscard]] KernelTime time(const LlmOp& op) const override {
    return std::visit([this](const auto& each) { return time_of(each); }, op);
  }

 private:
  /// The seconds of each unit of an `AttentionWork`.
  struct AttentionTimes {
    const AttentionWork* of = nullptr;
    double pair = 0;
    double absorbed_pair = 0;  ///< In a prompt that is worked on the latents.
    double decode_pair = 0;
    double expansion = 0;
    double prompt_read = 0;
    double decode_read = 0;
    double padding = 1;
    double gathered_read = 0;
    double scores = 0;
    double tiling = 0;  ///< For each query of a prompt: the masked pairs of its tiles, and their fixed cost.
    double window_edge = 0;       ///< Those that a window masks, once it is full.
    double arithmetic_share = 0;  ///< Of a prompt's pair.
  };

  [[nodiscard]] KernelTime time_of(const op::Launches& op) const {
    return {op.kernels * fixed_.launch_s + op.attention * fixed_.attention_s + op.latent * fixed_.latent_s +
            op.indexers * fixed_.indexer_s + op.sparse * fixed_.sparse_s +
            op.recurrent * fixed_.recurrence_s};
  }

  [[nodiscard]] KernelTime time_of(const op::Elementwise& op) const {
    return passes(op.kernels, op.moved, speeds_.elementwise);
  }

  [[nodiscard]] KernelTime passes(double kernels, Bytes moved, double speed) const {
    return {kernels * unfused_share * kernel_s_, reading(read_seconds(*device_, moved) / speed, moved)};
  }

  [[nodiscard]] KernelTime time_of(const op::Gemm& op) const {
    const GemmShape shape{op.rows,   op.matrix.outputs, op.matrix.inputs, op.format.activations,
                          op.copies, op.format.bytes()};
    const double speed = gemm_speed_in(op.format);
    const KernelTime tuned = op.overlapped
                                 ? gemm_throughput_time(*device_, shape)
                                 : gemm_time(*device_, shape) + KernelTime{-fixed_cost(*device_).compute};
    const KernelTime own{tuned.compute / (speeds_.gemm * speed),
                         tuned.memory / (speeds_.gemm * speeds_.gemm_read)};
    const double arithmetic_s = gemm_flops(shape) / peak_for(*device_, shape.weights);
    const double least_s = reading(arithmetic_s, gemm_bytes(*device_, shape));
    return own * std::max(1.0, least_s / own.total()) +
           KernelTime{op.overlapped ? 0 : kernel_s_, 0, arithmetic_s};
  }

  [[nodiscard]] KernelTime time_of(const op::Experts& op) const {
    const auto [rows, touched] = op.load;
    const double weights = op.up.elements() + op.down.elements();
    const double width = element_bytes(op.format.activations);
    double speed = op.format.bytes() < 2 ? speeds_.experts_widened : 1;
    if (width == 1) speed = speeds_.experts_8bit * (op.format.has_block_scales() ? speeds_.experts_block : 1);
    if (width < 1) speed = speeds_.experts_4bit;
    const double read_speed = speeds_.expert_read * (op.format.bytes() < 1 ? speeds_.narrow_expert_read : 1);
    const Flops padded{2 * weights * (rows + touched * padding_rows(rows / touched, device_->architecture))};
    const Bytes read{touched * weights * op.format.bytes()};
    const FlopRate peak = peak_for(*device_, op.format.activations);
    const FlopRate rate =
        std::min(peak, gemm_rate(*device_, op.format.activations) * speeds_.experts * speed);
    // Grouped kernels are measured up to a few tiles an expert. Further rows make it a dense product.
    const double dense_share = std::max(0.0, 1 - most_grouped_rows * touched / rows);
    const FlopRate dense_rate = std::clamp(
        gemm_rate(*device_, op.format.activations) * speeds_.gemm * gemm_speed_in(op.format), rate, peak);
    const double multiplying_s = padded / rate * (1 - dense_share) + padded / dense_rate * dense_share;
    // Each row is gathered, gated, written and summed.
    const Bytes moved{rows *
                      (op.up.inputs * width + 2 * (op.up.outputs + op.down.inputs + 2 * op.down.outputs))};
    return overlap(multiplying_s, reading(read_seconds(*device_, read) / read_speed, read)) +
           passes(small_expert_kernels, moved, speeds_.expert_rows) +
           KernelTime{2 * kernel_s_ + fixed_.experts_s, 0, Flops{2 * weights * rows} / peak};
  }

  // Latent attention either expands the cached tokens again or works on the latents, whichever is quicker.
  [[nodiscard]] KernelTime time_of(const op::PrefillAttention& op) const {
    const AttentionTimes& each = times_of(*op.work);
    const double read_s = (op.cached + op.own) * each.prompt_read;
    const double pairs = op.pairs / op.shards;
    const bool is_cut = op.pairs < op.own * (op.cached + op.own / 2);
    // Fewer queries with more heads each are the same arithmetic, but for the padding.
    const double gathered_s = std::max(op.pairs, pairs * each.padding) * each.absorbed_pair;
    KernelTime attending =
        op.gathers
            ? overlap(gathered_s, std::max(read_s, pairs * each.gathered_read)) *
                  std::max(1.0, op.work->read.latent ? 1 / speeds_.sparse_attention : 1)
            : overlap(std::min(pairs * each.pair + op.cached * each.expansion, pairs * each.absorbed_pair) +
                          op.own / op.shards * (each.tiling + (is_cut ? each.window_edge : 0)),
                      read_s);
    attending.arithmetic = pairs * each.pair * each.arithmetic_share;
    return (attending + KernelTime{0, pairs * each.scores}) * op.work->layers;
  }

  [[nodiscard]] KernelTime time_of(const op::DecodeAttention& op) const {
    const AttentionTimes& each = times_of(*op.work);
    const KernelTime attending = op.work->read.reach == Reach::selection
                                     ? overlap(op.queries * each.decode_pair * each.padding,
                                               std::max(each.decode_read, op.queries * each.gathered_read))
                                     : overlap(op.queries * each.decode_pair, each.decode_read);
    return (attending + KernelTime{0, op.queries * each.scores}) * op.work->layers;
  }

  [[nodiscard]] KernelTime time_of(const op::PrefillScan& op) const {
    const FlopRate rate = peak_for(*device_, op.work->precision) *
                          std::min(1.0, device_->architecture.scan_efficiency * speeds_.recurrence);
    return KernelTime{op.work->update.per_prompt_token * op.tokens / rate * op.work->layers, 0} +
           time_of(op::DecodeUpdate{op.work});
  }

  [[nodiscard]] KernelTime time_of(const op::DecodeUpdate& op) const {
    const Bandwidth rate = device_->memory_bandwidth *
                           std::min(1.0, device_->architecture.state_efficiency * speeds_.recurrence);
    return {0, op.work->update.state * ((1 + op.queries) * op.work->layers) / rate};
  }

  [[nodiscard]] double gemm_speed_in(const WeightFormat& format) const {
    const double width = element_bytes(format.activations);
    if (width == 1) return format.has_block_scales() ? speeds_.gemm_block : speeds_.gemm_8bit;
    return width < 1 ? speeds_.gemm_4bit : 1;
  }

  /// An engine's kernel may beat the library's, but not the memory.
  [[nodiscard]] double reading(double seconds, Bytes bytes) const {
    return std::max(seconds, bytes / device_->memory_bandwidth);
  }

  /// Remembered, since every prompt chunk asks.
  const AttentionTimes& times_of(const AttentionWork& work) const {
    if (const auto found = std::ranges::find(known_, &work, &AttentionTimes::of); found != known_.end())
      return *found;
    const CacheRead& read = work.read;
    const Architecture& architecture = device_->architecture;
    const auto rate = [&](Precision precision, double speed) {
      return std::min(peak_for(*device_, precision),
                      attention_rate(*device_, precision, read.head_dim) * speed);
    };
    const Precision cached = work.narrow_cache ? Precision::fp8 : work.precision;
    const Precision in_prompt = narrow_prefill_ ? cached : work.precision;
    const double indexing = read.scores_per_pair > Bytes{} ? speeds_.indexer : 1;
    const FlopRate prompt_rate = rate(in_prompt, speeds_.prompt_attention * indexing);
    const double decode_speed = speeds_.decode_attention * indexing;
    const double read_s = decode_read_seconds(*device_, read.per_token);
    const double masked_keys = architecture.query_tile / 2;
    const double tiles_of_a_query = read.per_pair.value / (4 * read.head_dim * architecture.query_tile);
    return known_.emplace_back(AttentionTimes{
        .of = &work,
        .pair = read.per_pair / prompt_rate,
        .absorbed_pair = read.per_decode_pair / prompt_rate,
        .decode_pair =
            read.per_decode_pair / rate(cached, decode_speed * (read.latent ? speeds_.latent_attention : 1)),
        .expansion = read.to_expand / gemm_rate(*device_, work.expansion) / speeds_.gemm,
        .prompt_read = reading(read_s / speeds_.prompt_attention, read.per_token),
        .decode_read =
            reading(read_s / (decode_speed * (read.latent ? speeds_.latent_read : 1)), read.per_token),
        // Where no other query has the same keys, only the heads fill a matrix instruction's rows.
        .padding = std::max(1.0, architecture.matrix_rows / read.heads_on_a_key),
        .gathered_read = read.per_token / (device_->memory_bandwidth * architecture.gather_speed),
        .scores =
            reading(read_seconds(*device_, read.scores_per_pair) / speeds_.indexer, read.scores_per_pair),
        .tiling = masked_keys * (read.per_pair / prompt_rate) +
                  tiles_of_a_query * architecture.attention.tile_overhead_s / device_->units,
        .window_edge = read.reach == Reach::window ? masked_keys * (read.per_pair / prompt_rate) : 0,
        .arithmetic_share = prompt_rate / peak_for(*device_, in_prompt)});
  }

  const DeviceSpec* device_;
  KernelSpeeds speeds_;
  FixedCosts fixed_;
  bool narrow_prefill_;
  double kernel_s_;
  mutable std::vector<AttentionTimes> known_;
};

}  // namespace

std::unique_ptr<KernelModel> make_roofline(const DeviceSpec& device, const EngineSpec& engine) {
  return std::make_unique<Roofline>(device, engine);
}

// Narrow weights leave activations 16 bits wide. A device with no such rate has only that of the weights.
Arithmetic arithmetic_on(const DeviceSpec& device, const LlmShard& shard) {
  const Precision half = device.peak.contains(Precision::fp16) ? Precision::fp16 : Precision::bf16;
  const Precision weights = shard.weights.precision;
  Arithmetic arithmetic{element_bytes(weights) <= 2 && device.arithmetic_for(half) ? half : weights};
  for (const auto& [precision, rate] : device.peak) {
    if (element_bytes(precision) < 2) arithmetic.narrow.insert(precision);
  }
  return arithmetic;
}

}  // namespace racksim
