// The C interface. Its sums are those of the C++ one, so small integers are enough to show each argument arrives.
#include <cmath>

#include "lockstep/reduce/reduce.h"
#include "support/site.hpp"

namespace lockstep::reduce::test {
namespace {

constexpr int kOk = LOCKSTEP_REDUCE_OK;
constexpr int kBad = LOCKSTEP_REDUCE_BAD_ARGUMENT;
constexpr int kDouble = LOCKSTEP_REDUCE_DOUBLE;
constexpr int kComplex = LOCKSTEP_REDUCE_COMPLEX_DOUBLE;

using Values = std::vector<double>;

class CApi : public SiteTest {
 protected:
  void SetUp() override {
    SiteTest::SetUp();
    if (IsSkipped()) return;
    ASSERT_EQ(GetParam().gpu ? lockstep_reduce_create_device(nullptr, &context_)
                             : lockstep_reduce_create_host(GetParam().host.threads, &context_),
              kOk);
    buffers_ = {put(Values{3, 4, 5, 12, 8, 15}), put(Values(3, 0))};
    x_ = buffers_[0].data();
    out_ = buffers_[1].data();
  }

  void TearDown() override { lockstep_reduce_destroy(context_); }

  void expect_output(int status, const Values& expected) {
    EXPECT_EQ(status, kOk);
    Values actual = buffers_[1].read();
    actual.resize(expected.size());
    EXPECT_EQ(actual, expected);
  }

  lockstep_reduce_context* context_ = nullptr;
  std::vector<Buffer<double>> buffers_;
  double* x_ = nullptr;
  double* out_ = nullptr;
};

TEST_P(CApi, VectorsAndBatches) {
  expect_output(lockstep_reduce_sum(context_, kDouble, 3, x_, 2, out_), {16});
  expect_output(lockstep_reduce_mean(context_, kComplex, 2, x_, 1, out_), {4, 8});
  expect_output(lockstep_reduce_dot(context_, kComplex, 1, x_, 1, x_ + 2, 1, out_), {-33, 56});
  expect_output(lockstep_reduce_dotc(context_, kComplex, 1, x_, 1, x_ + 2, 1, out_), {63, 16});
  expect_output(lockstep_reduce_dot(context_, kDouble, 2, x_, 2, x_ + 5, -1, out_), {85});
  expect_output(lockstep_reduce_sum_squares(context_, kComplex, 2, x_, 2, out_), {314});
  expect_output(lockstep_reduce_nrm2(context_, kDouble, 2, x_, 1, out_), {5});
  expect_output(lockstep_reduce_batched_nrm2(context_, kDouble, 2, 3, x_, 2, out_), {5, 13, 17});
  expect_output(lockstep_reduce_add_column_sums(context_, kDouble, 2, 2, x_, 3, out_), {12, 33, 17});
  expect_output(lockstep_reduce_sum(context_, kDouble, 0, nullptr, 1, out_), {0});

  Values on_host(3);
  EXPECT_EQ(lockstep_reduce_blocking_batched_nrm2(context_, kComplex, 1, 3, x_, 1, on_host.data()), kOk);
  EXPECT_EQ(lockstep_reduce_blocking_nrm2(context_, kDouble, 2, x_ + 2, 1, on_host.data()), kOk);
  EXPECT_EQ(on_host, (Values{13, 13, 17}));
}

TEST_P(CApi, ComponentsMasksAndPhasors) {
  void* const arrays[] = {x_, x_ + 1, x_ + 2};
  const Buffer<std::int32_t> mask = put(std::vector<std::int32_t>{1, 2, 3});
  const Buffer<std::uint64_t> count = put(std::vector<std::uint64_t>{0});
  expect_output(lockstep_reduce_component_sums(context_, kDouble, 2, 3, arrays, 3, out_), {15, 12, 20});
  expect_output(lockstep_reduce_masked_sums(context_, kDouble, 3, 2, arrays, 2, mask.data(), 1, out_, count.data()),
                {11, 19});
  expect_output(lockstep_reduce_masked_means(context_, kDouble, 3, 2, arrays, 2, mask.data(), 2, out_, count.data()),
                {6.5, 13.5});
  EXPECT_EQ(count.read()[0], 2U);
  EXPECT_EQ(lockstep_reduce_masked_set(context_, kDouble, 3, 2, arrays, 2, mask.data(), 2, out_, 2), kOk);
  EXPECT_EQ(buffers_[0].read(), (Values{3, 4, 5, 13.5, 8, 13.5}));

  EXPECT_EQ(lockstep_reduce_phasor_sums(context_, kDouble, 1, arrays, 3, x_ + 1, 1, nullptr, 1, arrays, 3, out_), kOk);
  EXPECT_NEAR(buffers_[1].read()[0], 4 * std::sin(50.0), 1e-12);
  EXPECT_NEAR(buffers_[1].read()[1], 4 * std::cos(50.0), 1e-12);
}

TEST_P(CApi, Accumulators) {
  const auto there = put(std::vector<lockstep_reduce_accumulator>(1));
  EXPECT_EQ(lockstep_reduce_accumulate(context_, kDouble, 2, x_, 1, there.data()), kOk);
  EXPECT_EQ(lockstep_reduce_accumulate_squares(context_, kComplex, 1, x_, 1, there.data()), kOk);
  EXPECT_EQ(lockstep_reduce_accumulate_products(context_, kDouble, 1, x_ + 2, 1, x_ + 4, 1, there.data()), kOk);

  lockstep_reduce_accumulator total = there.read()[0];
  lockstep_reduce_accumulator received{};
  unsigned char bytes[LOCKSTEP_REDUCE_SERIALISED_SIZE];
  EXPECT_EQ(lockstep_reduce_serialise(&total, bytes), kOk);
  EXPECT_EQ(lockstep_reduce_deserialise(bytes, sizeof bytes - 1, &received), kBad);
  EXPECT_EQ(lockstep_reduce_deserialise(bytes, sizeof bytes, &received), kOk);
  EXPECT_EQ(lockstep_reduce_merge(&total, &received), kOk);
  Values rounded(2);
  float root = 0;
  EXPECT_EQ(lockstep_reduce_round(&total, kDouble, rounded.data()), kOk);
  EXPECT_EQ(lockstep_reduce_round_mean(&total, 16, kDouble, &rounded[1]), kOk);
  EXPECT_EQ(lockstep_reduce_round_sqrt(&total, LOCKSTEP_REDUCE_FLOAT, &root), kOk);
  EXPECT_EQ(rounded, (Values{144, 9}));
  EXPECT_EQ(root, 12);
}

TEST_P(CApi, BadArgumentsGetAStatusAndWriteNothing) {
  const void* const arrays[] = {x_, nullptr};
  lockstep_reduce_context* unmade = nullptr;
  const int statuses[] = {
      lockstep_reduce_sum(context_, kDouble, 1, nullptr, 1, out_),
      lockstep_reduce_sum(context_, kDouble, 1, x_, 1, nullptr),
      lockstep_reduce_sum(context_, kDouble, -1, x_, 1, out_),
      lockstep_reduce_sum(context_, 0, 1, x_, 1, out_),
      lockstep_reduce_sum(context_, kDouble, 1, reinterpret_cast<char*>(x_) + 4, 1, out_),
      lockstep_reduce_add_column_sums(context_, kDouble, 3, 2, x_, 2, out_),
      lockstep_reduce_batched_nrm2(context_, kDouble, 1, -1, x_, 1, out_),
      lockstep_reduce_component_sums(context_, kDouble, 1, 2, arrays, 1, out_),
      lockstep_reduce_component_sums(context_, kDouble, 1, 5, arrays, 1, out_),
      lockstep_reduce_component_sums(context_, kComplex, 1, 1, arrays, 1, out_),
      lockstep_reduce_component_sums(context_, kDouble, 1, 1, nullptr, 1, out_),
      lockstep_reduce_masked_sums(context_, kDouble, 1, 1, arrays, 1, nullptr, 1, out_, nullptr),
      lockstep_reduce_accumulate(context_, kDouble, 1, x_, 1, nullptr),
      lockstep_reduce_merge(nullptr, nullptr),
      lockstep_reduce_create_host(0, &unmade),
      lockstep_reduce_set_stream(nullptr, nullptr),
  };
  for (const int& status : statuses) EXPECT_EQ(status, kBad) << "call " << &status - statuses;
  EXPECT_EQ(buffers_[1].read(), Values(3, 0));
}

INSTANTIATE_TEST_SUITE_P(Host, CApi, ::testing::Values(Site{false, {2}}), name_of_site);
INSTANTIATE_TEST_SUITE_P(Gpu, CApi, ::testing::Values(Site{true, {}}), name_of_site);

TEST(MissingDevice, IsReported) {
  if (device::is_available()) GTEST_SKIP() << "there is a device";
  lockstep_reduce_context* context = nullptr;
  EXPECT_EQ(lockstep_reduce_create_device(nullptr, &context), LOCKSTEP_REDUCE_NO_DEVICE);
  EXPECT_THROW(device::Workspace(), device::Error);
}

}  // namespace
}  // namespace lockstep::reduce::test
