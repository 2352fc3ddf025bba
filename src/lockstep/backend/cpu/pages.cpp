#include "lockstep/backend/cpu/pages.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <atomic>

#include "lockstep/numerics/error.hpp"

namespace lockstep::cpu {
namespace {

constexpr std::size_t kSystemPage = 4096;
constexpr std::size_t kCacheLine = 64;

}  // namespace

Pages::Pages(std::size_t bytes)
    : mapping_(mmap(nullptr, bytes + kSystemPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                    -1, 0)),
      bytes_(bytes) {
  if (mapping_ == MAP_FAILED) throw Error(fmt::format("out of memory: {} more bytes are needed", bytes));
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (bytes >= 2 * kHugePage) madvise(mapping_, bytes, MADV_HUGEPAGE);
#endif
  // Arrays that are walked together would evict each other from the cache if all began on a page boundary.
  static std::atomic<std::size_t> allocations;
  data_ = static_cast<char*>(mapping_) + allocations++ * 5 * kCacheLine % kSystemPage;
}

Pages::~Pages() {
  if (mapping_ != nullptr) munmap(mapping_, bytes_ + kSystemPage);
}

}  // namespace lockstep::cpu
