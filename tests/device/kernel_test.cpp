#include "models/device/kernels/kernel.hpp"

#include <cmath>

#include "models/device/kernels/attention.hpp"
#include "models/device/kernels/gemm.hpp"
#include "tests/support/near.hpp"

namespace racksim::kernel_test {
namespace {

using enum Precision;
using testing::near;

DeviceSpec perfect_device() { return {"perfect", Bytes{1e12}, Bandwidth{2e12}, {{bf16, FlopRate{100e12}}}}; }

/// 100 units of 1 TFLOP/s each, whose memory never limits them.
DeviceSpec arithmetic_device() {
  DeviceSpec device = perfect_device();
  device.memory_bandwidth = Bandwidth{1e30};
  device.peak[fp8] = FlopRate{200e12};
  device.units = 100;
  device.clock_hz = 1e9;
  device.architecture.query_tile = 100;
  return device;
}

/// Every loss at once.
DeviceSpec lossy_device() {
  DeviceSpec device = arithmetic_device();
  device.memory_bandwidth = Bandwidth{2e12};
  device.architecture.matrix_rows = 16;
  device.architecture.gemm = {1, 1, 1, 32, 1, 0.3, 0.5, 1e-6, 8e-6};
  device.architecture.attention = {1, 0.3, 1, 1e-6, 5e-6, 3e-6, 0.5, 0.5};
  return device;
}

TEST_CASE("20 GFLOP and 20 GB take the 10 ms of the memory that limits them") {
  const KernelTime time = gemm_time(perfect_device(), {1, 1e5, 1e5});
  CHECK(time.total() == near(20e9 / 2e12, 1e-4));
  CHECK(time.memory > 0.999 * time.total());
}

TEST_CASE("no matrix product beats either peak, or gets quicker with more rows") {
  DeviceSpec overclocked = lossy_device();
  overclocked.clock_factor = 2;
  for (const DeviceSpec& device : {perfect_device(), lossy_device(), overclocked}) {
    double before = 0;
    for (int step = 0; step < 1200; ++step) {
      const double rows = std::pow(1.01, step);
      const double seconds = gemm_time(device, {rows, 8192, 4096}).total();
      CHECK(seconds >= 2 * rows * 8192 * 4096 / 100e12);
      CHECK(seconds >= 2 * (8192 * 4096 + rows * (8192 + 4096)) / 2e12);
      CHECK(seconds >= before);
      before = seconds;
    }
  }
}

TEST_CASE("narrow weights are read narrow but multiplied at the rate that the device has") {
  const auto seconds = [](double rows, Precision weights) {
    return gemm_time(perfect_device(), {rows, 1e5, 1e5, weights}).total();
  };
  CHECK(seconds(1, int4) == near(seconds(1, bf16) / 4, 1e-3));
  CHECK(seconds(1e4, int4) == near(seconds(1e4, bf16), 1e-3));
}

TEST_CASE("narrow arithmetic has its own efficiency only where its peak is higher") {
  DeviceSpec device = arithmetic_device();
  device.peak[int8] = FlopRate{100e12};
  device.architecture.gemm = {.efficiency = 0.8, .efficiency_8bit = 0.6};
  CHECK(gemm_rate(device, fp8).value == near(120e12));
  CHECK(gemm_rate(device, int8).value == near(80e12));
  CHECK(gemm_rate(device, int4).value == near(80e12));
  device.clock_factor = 1.1;
  CHECK(gemm_rate(device, bf16).value == near(88e12));
}

TEST_CASE("one row costs as much arithmetic as the rows of a matrix instruction") {
  DeviceSpec device = arithmetic_device();
  device.architecture.matrix_rows = 16;
  CHECK(gemm_time(device, {1, 1600, 1000}).total() == near(2 * 16 * 1600 * 1000 / 100e12));
}

TEST_CASE("one tile more than the units starts another wave") {
  DeviceSpec device = arithmetic_device();
  device.architecture.matrix_rows = 256;
  const double tile_s = 2 * 256 * 256 * 1000 / 1e12;
  device.architecture.gemm.tail_share = 1;
  CHECK(gemm_time(device, {256, 256, 1000, bf16, 100}).total() == near(tile_s));
  CHECK(gemm_time(device, {256, 256, 1000, bf16, 101}).total() == near(2 * tile_s));
  device.architecture.gemm.tail_share = 0.5;
  CHECK(gemm_time(device, {256, 256, 1000, bf16, 101}).total() == near((1.01 + 0.99 / 2) * tile_s));
}

TEST_CASE("a starved unit takes the largest tile, which needs the fewest operands") {
  DeviceSpec device = arithmetic_device();
  device.architecture.gemm.feed_bytes = 0.01;
  // 100 tiles of 256 x 256, one for each unit; each takes 512 x 2 B for each step of k, at 10 MB/s.
  CHECK(gemm_time(device, {2560, 2560, 1000}).total() == near(1000 * 1024 / 1e7, 1e-6));
}

TEST_CASE("a small product waits for its walk along k, until k is split") {
  DeviceSpec device = arithmetic_device();
  device.architecture.gemm = {.depth_latency_s = 1e-6, .split_latency_s = 8e-6};
  CHECK(gemm_time(device, {1, 1, 1024}).total() == near(2e-6, 1e-6));  // 2 KiB
  CHECK(gemm_time(device, {1, 1, 65536}).total() == near(8e-6, 1e-6));
}

TEST_CASE("the exposed share of the shorter limit is added") {
  DeviceSpec device = perfect_device();
  const double hidden_s = gemm_time(device, {16, 1e5, 1e5}).total();
  device.architecture.gemm.exposed_share = 0.5;
  CHECK(gemm_time(device, {16, 1e5, 1e5}).total() - hidden_s == near(0.5 * 2 * 16 * 1e10 / 100e12));
}

TEST_CASE("no attention beats either peak") {
  for (const Precision precision : {bf16, fp8}) {
    for (const double queries : {1, 7, 100, 101, 4096}) {
      for (const double head_dim : {32, 128, 576}) {
        const AttentionShape shape{3, 32, 8, head_dim, queries, 4096, true, precision};
        const double seconds = attention_time(lossy_device(), shape).total();
        const double pairs = queries * (4096 - (queries - 1) / 2);
        CHECK(seconds >= 4 * 3 * 32 * head_dim * pairs / (precision == fp8 ? 200e12 : 100e12));
        CHECK(seconds >= 2 * 3 * 8 * head_dim * 4096 * element_bytes(precision) / 2e12);
      }
    }
  }
}

TEST_CASE("long prompts and large decode batches approach the asymptotes") {
  DeviceSpec device = lossy_device();
  device.architecture.attention.efficiency = 0.5;
  device.architecture.attention.decode_efficiency = 0.8;
  CHECK(attention_rate(device, bf16).value == near(50e12));
  CHECK(attention_time(device, {8, 32, 8, 128, 1e6, 1e6, true}).total() ==
        near(4 * 8 * 32 * 128 * 0.5e12 / 50e12, 1e-3));
  CHECK(decode_read_seconds(device, Bytes{1.6e12}) == near(1));
  device.architecture.matrix_rows = 1;
  CHECK(attention_time(device, {1000, 8, 8, 128, 1, 1e5}).total() ==
        near(1000 * 8 * 512 * 1e5 / 1.6e12, 1e-3));
}

TEST_CASE("softmax does not shrink with the heads or the precision") {
  DeviceSpec device = arithmetic_device();
  device.architecture.attention = {.efficiency = 0.5, .softmax_share = 0.25};
  CHECK(attention_rate(device, bf16, 64).value == near(50e12 * 0.5 / (0.75 / 2 + 0.25)));
  CHECK(attention_rate(device, fp8).value == near(50e12 / (0.75 / 2 + 0.25)));
}

TEST_CASE("a prompt too short to fill the units takes as long as its longest tile") {
  // 10 tiles of 100 queries; the last sees 1000 keys, on one unit.
  CHECK(attention_time(arithmetic_device(), {1, 1, 1, 128, 1000, 1000, true}).total() ==
        near(4 * 100 * 1000 * 128 / 1e12));
}

TEST_CASE("decode pays for a merge in proportion to the units that it would leave idle") {
  DeviceSpec device = arithmetic_device();
  device.architecture.attention.split_overhead_s = 4e-6;
  CHECK(attention_limits(device, {25, 8, 1, 128, 1, 1000}).latency_s == near(4e-6 * 0.75 * 0.999));
  CHECK(attention_limits(device, {100, 8, 1, 128, 1, 1000}).latency_s == 0);
}

TEST_CASE("element-wise work is a fixed cost and its bytes") {
  DeviceSpec device = perfect_device();
  device.architecture.memory_efficiency = 0.8;
  device.architecture.kernel_overhead_s = 3e-6;
  CHECK(elementwise_time(device, Bytes{16e6}).total() == near(3e-6 + 10e-6));
}

TEST_CASE("long embedding rows are bound by bandwidth, and short ones by the loads in flight") {
  DeviceSpec device = perfect_device();
  device.load_latency_s = 500e-9;
  device.loads_in_flight = 10'000;
  // A row of 1000 B is 16 bursts and an index; an index and then a row are waited for.
  CHECK(embedding_time(device, 1e6, Bytes{1000}).total() == near(1e-6 + 1e6 * 1032 / 2e12));
  CHECK(embedding_time(device, 1e6, Bytes{16}).total() == near(1e-6 + 100 * 500e-9));
}

}  // namespace
}  // namespace racksim::kernel_test
