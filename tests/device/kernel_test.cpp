#include "models/device/kernel.hpp"

#include "models/device/gemm.hpp"
#include "tests/support/near.hpp"

namespace racksim {
namespace {

using testing::near;

DeviceSpec perfect_device() {
  return {"perfect", Bytes{1e12}, Bandwidth{2e12}, {{Precision::bf16, FlopRate{100e12}}}};
}

TEST_CASE("20 GFLOP and 20 GB take the 10 ms of the memory that limits them") {
  const KernelTime time = gemm_time(perfect_device(), {1, 1e5, 1e5});
  CHECK(time.total() == near(20e9 / 2e12, 1e-4));
  CHECK(time.memory > 0.999 * time.total());
}

TEST_CASE("no matrix product beats either peak") {
  for (const double rows : {1, 16, 50, 64, 1024, 65536}) {
    const double seconds = gemm_time(perfect_device(), {rows, 8192, 4096}).total();
    CHECK(seconds >= 2 * rows * 8192 * 4096 / 100e12);
    CHECK(seconds >= 2 * 8192 * 4096 / 2e12);
  }
}

TEST_CASE("narrow weights are read narrow but multiplied at the rate that the device has") {
  const auto seconds = [](double rows, Precision weights) {
    return gemm_time(perfect_device(), {rows, 1e5, 1e5, weights}).total();
  };
  CHECK(seconds(1, Precision::int4) == near(seconds(1, Precision::bf16) / 4, 1e-3));
  CHECK(seconds(1e4, Precision::int4) == near(seconds(1e4, Precision::bf16), 1e-3));
}

}  // namespace
}  // namespace racksim
