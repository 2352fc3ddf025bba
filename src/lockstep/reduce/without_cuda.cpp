// The device interface of a build without CUDA. No workspace can be made, so callers link and learn why at run time.
#include "lockstep/reduce/device.hpp"

namespace lockstep::reduce {
namespace {

[[noreturn]] void refuse() { throw device::Error("lockstep::reduce was built without CUDA"); }

}  // namespace

bool device::is_available() { return false; }
device::Workspace::Workspace() : state_(nullptr, nullptr) { refuse(); }

void detail::run(const Reduction&, DeviceState*, CUstream_st*) { refuse(); }
void detail::run(const MaskedSet&, DeviceState*, CUstream_st*) { refuse(); }
void detail::run(const PhasorSums&, DeviceState*, CUstream_st*) { refuse(); }
void detail::run_blocking(const Reduction&, DeviceState*, CUstream_st*) { refuse(); }

}  // namespace lockstep::reduce
