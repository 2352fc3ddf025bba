#include "confinement.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <system_error>

namespace lockstep::fuzz {
namespace {

constexpr std::size_t kLargestBlock = 1'100'000;  // about 10,000 atoms
constexpr std::int64_t kMostBlocks = 300'000;

/// Negative while there is no budget. libFuzzer has threads of its own, which must not share it.
thread_local std::int64_t blocks_left = -1;

long or_throw(long result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

}  // namespace

void confine_to(const std::filesystem::path& folder) {
  constexpr std::uint64_t kAllowed = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                                     LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
                                     LANDLOCK_ACCESS_FS_MAKE_REG;
  const landlock_ruleset_attr handled{kAllowed | LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_MAKE_SYM};
  const long rules = or_throw(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0), "Landlock");
  const landlock_path_beneath_attr below{kAllowed, static_cast<int>(or_throw(open(folder.c_str(), O_PATH), "open"))};
  or_throw(syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &below, 0), "Landlock");
  or_throw(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "prctl");
  or_throw(syscall(SYS_landlock_restrict_self, rules, 0), "Landlock");
}

AllocationBudget::AllocationBudget() { blocks_left = kMostBlocks; }
AllocationBudget::~AllocationBudget() { blocks_left = -1; }

}  // namespace lockstep::fuzz

void* operator new(std::size_t size) {
  using lockstep::fuzz::blocks_left;
  if (blocks_left > 0) --blocks_left;
  if (blocks_left == 0 || (blocks_left > 0 && size > lockstep::fuzz::kLargestBlock)) {
    blocks_left = lockstep::fuzz::kMostBlocks;
    throw std::bad_alloc();
  }
  return std::malloc(size);
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
