#include "lockstep/parallel/ranks.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <thread>
#include <utility>

#include "lockstep/backend/cpu/cores.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::parallel {
namespace {

constexpr const char* kSwitch = "LOCKSTEP_MPI";

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_launched() {
  if (variable(kSwitch) == "0") return false;
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (!variable(name).empty()) return variable(name) != "1";
  }
  return !variable("PMIX_RANK").empty() && variable("SLURM_STEP_NUM_TASKS") != "1";
}

std::unique_ptr<Transport> open_transport() {
  const std::filesystem::path module =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/lockstep/liblockstep_mpi.so";
  // An MPI library's own plug-ins look for its symbols.
  void* const handle = dlopen(module.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* const open = handle != nullptr ? dlsym(handle, kOpenTransport) : nullptr;
  if (open == nullptr) {
    throw Error(fmt::format(
        "a launcher has started several ranks, but MPI cannot be loaded: {}. Build lockstep where MPI is installed, or "
        "set {}=0 to run copies that know nothing of each other",
        dlerror(), kSwitch));
  }
  return std::unique_ptr<Transport>(reinterpret_cast<OpenTransport*>(open)());
}

}  // namespace

std::unique_ptr<Ranks> Ranks::join() {
  if (!is_launched()) return nullptr;
  std::unique_ptr<Transport> transport = open_transport();
  // What a script's `shell` starts is no rank.
  setenv(kSwitch, "0", 1);
  return std::make_unique<Ranks>(std::move(transport));
}

Ranks::Ranks(std::unique_ptr<Transport> transport) : transport_(std::move(transport)) {
  struct Seat {
    std::array<char, 256> host;
    cpu_set_t cores;
  };
  Seat own{};
  gethostname(own.host.data(), own.host.size() - 1);
  sched_getaffinity(0, sizeof own.cores, &own.cores);
  const std::vector<Seat> seats = gather_everywhere(own);
  int sharers = 0;
  for (int other = 0; other < size(); ++other) {
    if (seats[other].host != own.host) continue;
    cpu_set_t common;
    CPU_AND(&common, &own.cores, &seats[other].cores);
    sharers += other == rank() || CPU_COUNT(&common) > 0 ? 1 : 0;
    rank_on_node_ += other < rank() ? 1 : 0;
    ++size_on_node_;
  }
  cores_ = available_cores(sharers, size_on_node_);
}

void Ranks::wait(const std::function<bool()>& meanwhile) {
  using namespace std::chrono_literals;
  using Timer = std::chrono::steady_clock;
  constexpr unsigned kTurnsBetweenLooks = 16;
  if (!failure_.empty()) throw Error(failure_);
  bool is_done = transport_->is_done();
  while (!is_done && meanwhile && meanwhile()) is_done = transport_->is_done();
  if (is_done) return;
  const Timer::time_point began = Timer::now();
  for (unsigned turn = 1; !transport_->is_done(); ++turn) {
    if (turn % kTurnsBetweenLooks != 0) continue;
    if (const std::optional<std::string> message = leads() ? transport_->alarm() : std::nullopt) {
      failure_ = *message;
      throw Error(failure_);
    }
    // The awaited rank, or a thread that writes files, may need this core. A nap adds a hundredth to a long wait.
    const Timer::duration so_far = Timer::now() - began;
    so_far < 10ms ? std::this_thread::yield()
                  : std::this_thread::sleep_for(std::min<Timer::duration>(so_far / 100, 2ms));
  }
  waited_ += std::chrono::duration<double>(Timer::now() - began).count();
}

void Ranks::send(int to, const Bytes& bytes) {
  std::uint64_t count = bytes.size();
  begin().send(to, bytes_of(count));
  begin().send(to, bytes);
  wait();
}

void Ranks::receive(int from, Bytes& bytes) {
  std::uint64_t count = 0;
  begin().receive(from, bytes_of(count));
  wait();
  bytes.resize(count);
  begin().receive(from, bytes);
  wait();
}

void Ranks::broadcast(Bytes& bytes) {
  std::uint64_t count = bytes.size();
  begin().broadcast(bytes_of(count));
  wait();
  bytes.resize(count);
  begin().broadcast(bytes);
  wait();
}

void Ranks::exchange(const std::vector<Bytes>& to, std::vector<Bytes>& from) {
  std::vector<std::uint64_t> sent(size());
  std::vector<std::uint64_t> received(size());
  for (int other = 0; other < size(); ++other) sent[other] = to[other].size();
  begin().swap_numbers(sent.data(), received.data());
  wait();
  from.resize(size());
  for (int other = 0; other < size(); ++other) from[other].resize(received[other]);
  for (int other = 0; other < size(); ++other) begin().receive(other, from[other]);
  for (int other = 0; other < size(); ++other) begin().send(other, to[other]);
  wait();
}

void Ranks::collect(const Bytes& own, const std::function<void(int, std::span<const std::byte>)>& take) {
  if (!leads()) return send(0, own);
  take(0, own);
  Bytes theirs;
  for (int other = 1; other < size(); ++other) {
    receive(other, theirs);
    take(other, theirs);
  }
}

void Ranks::refuse_any(const std::string& fault) {
  if (std::ranges::max(gather_everywhere(fault.size())) == 0) return;
  std::string first;
  const std::span<const std::byte> own = std::as_bytes(std::span(fault));
  collect({own.begin(), own.end()}, [&](int /*rank*/, std::span<const std::byte> text) {
    if (first.empty()) first.assign(reinterpret_cast<const char*>(text.data()), text.size());
  });
  throw Refusal(first);
}

void Ranks::fail(const std::string& message) {
  if (!failure_.empty()) return;
  failure_ = leads() ? message : fmt::format("on rank {}: {}", rank(), message);
  if (!leads()) transport_->raise_alarm(failure_);
}

}  // namespace lockstep::parallel
