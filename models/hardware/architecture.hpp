// The share of its data sheet that kernels reach on an architecture, at the default power limit. Every device
// of the architecture has the same, so that one which nobody has measured can still be predicted.
// The initial values here are those of a machine that loses nothing; the reader has a real one's defaults.
#pragma once

#include <limits>
#include <string>
#include <vector>

namespace racksim {

struct GemmConstants {
  double efficiency = 1;       ///< Of the peak, in the main loop, with elements of 16 bits or more.
  double efficiency_8bit = 1;  ///< The same with 8 bits.
  double efficiency_4bit = 1;  ///< The same with fewer than 8.
  double feed_bytes = std::numeric_limits<double>::infinity();  ///< Into one unit in each clock.
  double write_efficiency = 1;                                  ///< Of the bandwidth, for the result.
  double exposed_share = 0;    ///< Of the shorter of arithmetic and reading, which the longer does not hide.
  double tail_share = 0;       ///< Of the last wave's idle places, which is lost.
  double depth_latency_s = 0;  ///< For a tile to walk 1 KiB along k, however little it has to do.
  double split_latency_s = 0;  ///< The longest such walk: a deeper product is split along k.
  double scaling_overhead_s = 0;  ///< More fixed cost with elements of under 16 bits, which have scales.

  friend bool operator==(const GemmConstants&, const GemmConstants&) = default;
};

struct AttentionConstants {
  double efficiency = 1;         ///< Of the 16-bit peak, over a long prompt with heads of 128.
  double softmax_share = 0;      ///< Of that time; it does not shrink with the heads or the precision.
  double decode_efficiency = 1;  ///< Of the bandwidth, reading keys and values for a few queries.
  double overhead_s = 0;         ///< Beyond that of any kernel.
  double tile_overhead_s = 0;    ///< To load a full tile of queries and write its result.
  double split_overhead_s = 0;   ///< To merge the results, when the keys are split among idle units.
  double tail_share = 0;         ///< Of the last wave's idle places, which is lost.
  double causal_imbalance = 0;   ///< The share of the longest tile's excess that the kernel waits for.

  friend bool operator==(const AttentionConstants&, const AttentionConstants&) = default;
};

struct Architecture {
  std::string name;
  std::vector<std::string> calibrated_on;  ///< The devices whose measurements the constants were fitted to.
  std::string runtime;                     ///< The catalog entry that engines run on; empty for none.
  double memory_efficiency = 1;            ///< Of the bandwidth, in a long read.
  double kernel_overhead_s = 0;
  GemmConstants gemm;
  AttentionConstants attention;
  double matrix_rows = 1;  ///< The fewest rows that a matrix instruction multiplies.
  double query_tile = 1;   ///< The queries that one unit takes at once in attention.
  /// Over the bandwidth, at which sparse attention gathers rows that neighbouring queries choose too.
  double gather_speed = std::numeric_limits<double>::infinity();
  double scan_efficiency = 1;     ///< Of the 16-bit peak, in a recurrent layer's chunked scan.
  double state_efficiency = 1;    ///< Of the bandwidth, reading and writing recurrent states in decoding.
  double collective_latency = 1;  ///< Multiplies the fixed costs of an engine's own collective kernel.
  double collective_speed = 1;    ///< Multiplies its efficiency.
  double collective_most_bytes = std::numeric_limits<double>::infinity();  ///< Lowers its size limit.

  friend bool operator==(const Architecture&, const Architecture&) = default;
};

}  // namespace racksim
