// One test body for every place a call can run: each instruction set, several threads, and the GPU.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lockstep/reduce/device.hpp"
#include "lockstep/reduce/reduce.hpp"

namespace lockstep::reduce::test {

std::shared_ptr<void> allocate(bool on_gpu, std::size_t bytes);
void copy_bytes(bool on_gpu, void* to, const void* from, std::size_t bytes);

/// An array of the exact size, so that a sanitizer sees any access past its end.
template <class T>
class Buffer {
 public:
  Buffer(bool on_gpu, const std::vector<T>& values)
      : on_gpu_(on_gpu), size_(values.size()), memory_(allocate(on_gpu, sizeof(T) * size_)) {
    copy_bytes(on_gpu_, data(), values.data(), sizeof(T) * size_);
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<T> span() const { return {data(), size_}; }

  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(size_);
    copy_bytes(on_gpu_, values.data(), data(), sizeof(T) * size_);
    return values;
  }

 private:
  bool on_gpu_;
  std::size_t size_;
  std::shared_ptr<void> memory_;
};

struct Site {
  bool gpu;
  HostOptions host;
};

std::string name_of_site(const ::testing::TestParamInfo<Site>& site);
std::ostream& operator<<(std::ostream& out, const Site& site);
std::vector<Site> host_sites();

/// Has a member for each operation, which runs it at the test's site.
class SiteTest : public ::testing::TestWithParam<Site> {
 public:
  void SetUp() override;

  template <class T>
  [[nodiscard]] Buffer<T> put(const std::vector<T>& values) const {
    return {GetParam().gpu, values};
  }

#define LOCKSTEP_RETURNS_AT_SITE(operation)                                         \
  template <class... Arguments>                                                     \
  auto operation(const Arguments&... arguments) {                                   \
    using Result = decltype(reduce::operation(arguments...));                       \
    if (!GetParam().gpu) return reduce::operation(arguments..., GetParam().host);   \
    const Buffer<Result> result = poisoned<Result>();                               \
    device::operation(arguments..., first_of(result.data()), *workspace_, nullptr); \
    return result.read()[0];                                                        \
  }
  LOCKSTEP_RETURNS_AT_SITE(sum)
  LOCKSTEP_RETURNS_AT_SITE(mean)
  LOCKSTEP_RETURNS_AT_SITE(dot)
  LOCKSTEP_RETURNS_AT_SITE(dotc)
  LOCKSTEP_RETURNS_AT_SITE(sum_squares)
  LOCKSTEP_RETURNS_AT_SITE(nrm2)
  LOCKSTEP_RETURNS_AT_SITE(component_sums)

#define LOCKSTEP_WRITES_AT_SITE(operation)                                        \
  template <class... Arguments>                                                   \
  void operation(const Arguments&... arguments) {                                 \
    if (!GetParam().gpu) return reduce::operation(arguments..., GetParam().host); \
    device::operation(arguments..., *workspace_, nullptr);                        \
  }
  LOCKSTEP_WRITES_AT_SITE(batched_nrm2)
  LOCKSTEP_WRITES_AT_SITE(add_column_sums)
  LOCKSTEP_WRITES_AT_SITE(phasor_sums)

#define LOCKSTEP_ACCUMULATES_AT_SITE(operation)                                          \
  template <class Total, class... Arguments>                                             \
  void operation(Total& total, const Arguments&... arguments) {                          \
    if (!GetParam().gpu) return reduce::operation(total, arguments..., GetParam().host); \
    const Buffer<Total> there = put(std::vector{total});                                 \
    device::operation(there.data(), arguments..., *workspace_, nullptr);                 \
    total = there.read()[0];                                                             \
  }
  LOCKSTEP_ACCUMULATES_AT_SITE(accumulate)
  LOCKSTEP_ACCUMULATES_AT_SITE(accumulate_products)
  LOCKSTEP_ACCUMULATES_AT_SITE(accumulate_squares)

#define LOCKSTEP_MASKED_AT_SITE(operation)                                                                     \
  template <class T, std::size_t K>                                                                            \
  MaskedResult<T, K> operation(const Components<T, K>& x, const Mask& mask) {                                  \
    if (!GetParam().gpu) return reduce::operation(x, mask, GetParam().host);                                   \
    const auto result = poisoned<MaskedResult<T, K>>();                                                        \
    device::operation(x, mask, first_of(&result.data()->values), &result.data()->count, *workspace_, nullptr); \
    return result.read()[0];                                                                                   \
  }
  LOCKSTEP_MASKED_AT_SITE(masked_sums)
  LOCKSTEP_MASKED_AT_SITE(masked_means)

  template <class T, std::size_t K>
  void masked_set(const Components<T, K>& x, const Mask& mask, const std::array<T, K>& values,
                  const std::array<bool, K>& chosen) {
    if (!GetParam().gpu) return reduce::masked_set(x, mask, values, chosen, GetParam().host);
    const Buffer<T> there = put(std::vector<T>(values.begin(), values.end()));
    device::masked_set(x, mask, there.data(), chosen, *workspace_, nullptr);
  }

 private:
  /// Holds a pattern that no test expects, to show up a result that was never written.
  template <class T>
  [[nodiscard]] Buffer<T> poisoned() const {
    std::array<unsigned char, sizeof(T)> pattern;
    pattern.fill(0x5a);
    return put(std::vector{detail::reinterpret_bits<T>(pattern)});
  }

  template <class T>
  static T* first_of(T* value) {
    return value;
  }
  template <class T, std::size_t K>
  static T* first_of(std::array<T, K>* values) {
    return reinterpret_cast<T*>(values);
  }

  std::optional<device::Workspace> workspace_;
};

#define LOCKSTEP_TEST_AT_EVERY_SITE(Suite)                                                \
  INSTANTIATE_TEST_SUITE_P(Host, Suite, ::testing::ValuesIn(host_sites()), name_of_site); \
  INSTANTIATE_TEST_SUITE_P(Gpu, Suite, ::testing::Values(Site{true, {}}), name_of_site)

}  // namespace lockstep::reduce::test
