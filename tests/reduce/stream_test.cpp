// What only the device interface has: streams, graphs, blocking forms and very long arrays.
#include <cuda_runtime.h>

#include <thread>

#include "lockstep/reduce/reduce.h"
#include "support/oracle.hpp"
#include "support/samples.hpp"
#include "support/site.hpp"

namespace lockstep::reduce::test {
namespace {

class GpuStreams : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!device::is_available()) GTEST_SKIP() << "no CUDA device";
  }

  using OwnedStream = std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)>;

  static OwnedStream new_stream() {
    cudaStream_t stream = nullptr;
    EXPECT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    return {stream, cudaStreamDestroy};
  }
};

TEST_F(GpuStreams, CallsReplayFromAGraphOfKernelsAlone) {
  constexpr std::size_t kAtoms = 50'000;
  std::vector<double> values = draw<double>(Sample::uniform, 3 * kAtoms, 1);
  std::vector<std::int32_t> words(kAtoms, 1);
  std::fill_n(words.begin(), kAtoms / 3, 2);
  std::vector<double> expected(6, 0.0);
  const Buffer forces(true, values);
  const Buffer mask(true, words);
  const Buffer results(true, expected);
  const Buffer count(true, std::vector<std::uint64_t>(1));
  const Buffer phasor(true, std::vector<Phasor<double>>(1));
  const Buffer c_sum(true, std::vector<double>(1));
  const OwnedStream stream = new_stream();
  device::Workspace workspace;
  lockstep_reduce_context* context = nullptr;
  ASSERT_EQ(lockstep_reduce_create_device(nullptr, &context), LOCKSTEP_REDUCE_OK);
  ASSERT_EQ(lockstep_reduce_set_stream(context, stream.get()), LOCKSTEP_REDUCE_OK);

  ASSERT_EQ(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal), cudaSuccess);
  device::masked_means(interleaved<3>(forces), {mask.span(), 2}, results.data(), count.data(), workspace, stream.get());
  device::masked_set(interleaved<3>(forces), {mask.span(), 2}, results.data(), {true, true, false}, workspace,
                     stream.get());
  device::add_column_sums(Batch{forces.data(), kAtoms, 3, kAtoms}, results.span().last(3), workspace, stream.get());
  device::phasor_sums(PhasorBatch<double>{interleaved<3>(forces), interleaved<3>(results.span().first(3))},
                      phasor.span(), workspace, stream.get());
  lockstep_reduce_sum(context, LOCKSTEP_REDUCE_DOUBLE, 3 * kAtoms, forces.data(), 1, c_sum.data());
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamEndCapture(stream.get(), &graph), cudaSuccess);
  std::size_t nodes = 0;
  ASSERT_EQ(cudaGraphGetNodes(graph, nullptr, &nodes), cudaSuccess);
  EXPECT_EQ(nodes, 5U);

  cudaGraphExec_t runnable = nullptr;
  ASSERT_EQ(cudaGraphInstantiate(&runnable, graph, 0), cudaSuccess);
  for (int replay = 0; replay < 3; ++replay) {
    ASSERT_EQ(cudaGraphLaunch(runnable, stream.get()), cudaSuccess);
    const auto means = masked_means(interleaved<3>(values), {words, 2}).values;
    masked_set(interleaved<3>(values), {words, 2}, means, {true, true, false});
    std::copy(means.begin(), means.end(), expected.begin());
    add_column_sums(Batch{values.data(), kAtoms, 3, kAtoms}, std::span(expected).last(3));
  }
  ASSERT_EQ(cudaStreamSynchronize(stream.get()), cudaSuccess);
  EXPECT_EQ(results.read(), expected);
  EXPECT_EQ(c_sum.read()[0], sum(values));
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
  lockstep_reduce_destroy(context);
}

TEST_F(GpuStreams, ThreadsWithTheirOwnStreamsDoNotInterfere) {
  const auto work = [](std::uint64_t seed) {
    constexpr std::size_t kCalls = 300;
    const std::vector<double> values = draw<double>(kSamples[seed], 400'000, seed);
    const Buffer x(true, values);
    const Buffer results(true, std::vector<double>(kCalls));
    const OwnedStream stream = new_stream();
    device::Workspace workspace;
    const auto length = [&](std::size_t call) { return values.size() >> call % 8; };
    for (std::size_t call = 0; call < kCalls; ++call) {
      device::sum(x.span().first(length(call)), results.data() + call, workspace, stream.get());
    }
    EXPECT_TRUE(same_bits(device::blocking_nrm2(x, workspace, stream.get()), nrm2(values)));
    const std::vector<double> sums = results.read();
    for (std::size_t call = 0; call < kCalls; ++call) {
      ASSERT_TRUE(same_bits(sums[call], call < 8 ? sum(std::span(values).first(length(call))) : sums[call - 8]));
    }
  };
  std::jthread threads[4];
  for (std::uint64_t seed = 0; seed < 4; ++seed) threads[seed] = std::jthread(work, seed);
}

TEST_F(GpuStreams, BlockingBatchesMayExceedThePinnedBuffer) {
  constexpr std::size_t kCount = 20'000;
  const auto values = draw<std::complex<double>>(Sample::wide, 5 * kCount, 1);
  const Buffer x(true, values);
  std::vector<double> actual(kCount);
  std::vector<double> expected(kCount);
  device::Workspace workspace;
  device::blocking_batched_nrm2(Batch{x.data(), 4, kCount, 5}, actual, workspace, nullptr);
  batched_nrm2(Batch{values.data(), 4, kCount, 5}, expected);
  EXPECT_TRUE(actual == expected);
}

TEST_F(GpuStreams, ArraysMayPassTwoToThe32Elements) {
  constexpr std::size_t kLength = (std::size_t{1} << 32) + 5000;
  std::size_t free = 0;
  std::size_t total = 0;
  ASSERT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
  if (free < 5 * kLength) GTEST_SKIP() << "needs 20 GiB of device memory";
  const std::shared_ptr<void> memory = allocate(true, sizeof(float) * kLength);
  const std::span x(static_cast<float*>(memory.get()), kLength);
  ASSERT_EQ(cudaMemset(x.data(), 0, x.size_bytes()), cudaSuccess);
  const float sides[] = {3, 4, 12};
  const std::size_t places[] = {0, kLength - 4500, kLength - 1};
  for (int i = 0; i < 3; ++i) copy_bytes(true, &x[places[i]], &sides[i], sizeof(float));
  device::Workspace workspace;
  EXPECT_EQ(device::blocking_nrm2(x, workspace, nullptr), 13);
}

TEST_F(GpuStreams, AWorkspaceCanBeMoved) {
  const Buffer x(true, std::vector{3.0, 4.0});
  device::Workspace first;
  device::Workspace second = std::move(first);
  EXPECT_EQ(device::blocking_nrm2(x, second, nullptr), 5);
  // NOLINTNEXTLINE(bugprone-use-after-move): the mistake under test
  EXPECT_THROW((void)device::blocking_nrm2(x, first, nullptr), std::invalid_argument);
}

}  // namespace
}  // namespace lockstep::reduce::test
