#include <dlfcn.h>
#include <mpi.h>

#include <algorithm>
#include <vector>

#include "lockstep/parallel/transport.hpp"
#include "lockstep/reduce/mpi.hpp"

namespace lockstep::parallel {
namespace {

constexpr int kDataTag = 0;
constexpr int kAlarmTag = 1;

/// MPI counts in an int.
template <class Byte, class Begin>
void in_pieces(std::span<Byte> bytes, Begin begin) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 30;
  for (std::size_t first = 0; first < bytes.size(); first += kMostBytes)
    begin(bytes.data() + first, static_cast<int>(std::min(kMostBytes, bytes.size() - first)));
}

/// A call that fails ends all ranks, with MPI's own message.
class MpiTransport final : public Transport {
 public:
  MpiTransport() {
    int level = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  ~MpiTransport() override { MPI_Finalize(); }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  bool takes_gpu_memory() const override {
    auto* const query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
    // Open MPI 4 answers for its build, even while this switch is off.
    const auto* const is_on = static_cast<const bool*>(dlsym(RTLD_DEFAULT, "opal_cuda_support"));
    return query != nullptr && query() == 1 && (is_on == nullptr || *is_on);
  }

  void send(int to, std::span<const std::byte> bytes) override {
    in_pieces(bytes, [&](const std::byte* piece, int count) {
      MPI_Isend(piece, count, MPI_BYTE, to, kDataTag, MPI_COMM_WORLD, request());
    });
  }

  void receive(int from, std::span<std::byte> bytes) override {
    in_pieces(bytes, [&](std::byte* piece, int count) {
      MPI_Irecv(piece, count, MPI_BYTE, from, kDataTag, MPI_COMM_WORLD, request());
    });
  }

  void broadcast(std::span<std::byte> bytes) override {
    in_pieces(bytes,
              [&](std::byte* piece, int count) { MPI_Ibcast(piece, count, MPI_BYTE, 0, MPI_COMM_WORLD, request()); });
  }

  void gather_everywhere(std::span<const std::byte> own, std::byte* all) override {
    const auto count = static_cast<int>(own.size());
    MPI_Iallgather(own.data(), count, MPI_BYTE, all, count, MPI_BYTE, MPI_COMM_WORLD, request());
  }

  void swap_numbers(const std::uint64_t* to, std::uint64_t* from) override {
    MPI_Ialltoall(to, 1, MPI_UINT64_T, from, 1, MPI_UINT64_T, MPI_COMM_WORLD, request());
  }

  void keep_largest(std::span<std::uint64_t> values) override {
    MPI_Iallreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_UINT64_T, MPI_MAX, MPI_COMM_WORLD,
                   request());
  }

  void merge(std::span<reduce::Accumulator> sums) override {
    if (sums.empty()) return;
    MPI_Iallreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), reduce::mpi_type<reduce::Accumulator>(),
                   reduce::mpi_merge<reduce::Accumulator>(), MPI_COMM_WORLD, request());
  }

  bool is_done() override {
    int are_done = 0;
    MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &are_done, MPI_STATUSES_IGNORE);
    if (are_done != 0) requests_.clear();
    return are_done != 0;
  }

  void raise_alarm(const std::string& message) override {
    MPI_Send(message.data(), static_cast<int>(message.size()), MPI_CHAR, 0, kAlarmTag, MPI_COMM_WORLD);
  }

  std::optional<std::string> alarm() override {
    int has_come = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, kAlarmTag, MPI_COMM_WORLD, &has_come, &status);
    if (has_come == 0) return std::nullopt;
    int count = 0;
    MPI_Get_count(&status, MPI_CHAR, &count);
    std::string message(count, ' ');
    MPI_Recv(message.data(), count, MPI_CHAR, status.MPI_SOURCE, kAlarmTag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
  }

  void abort() override { MPI_Abort(MPI_COMM_WORLD, 1); }

 private:
  MPI_Request* request() { return &requests_.emplace_back(); }

  int rank_ = 0;
  int size_ = 1;
  std::vector<MPI_Request> requests_;
};

}  // namespace
}  // namespace lockstep::parallel

extern "C" lockstep::parallel::Transport* lockstep_open_transport_1() { return new lockstep::parallel::MpiTransport(); }
