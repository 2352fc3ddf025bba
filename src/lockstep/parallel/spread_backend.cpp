#include "lockstep/parallel/spread_backend.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>
#include <utility>

#include "lockstep/backend/cpu/pages.hpp"
#include "lockstep/backend/host_sampler.hpp"
#include "lockstep/backend/pairs/pair_memory.hpp"

namespace lockstep::parallel {
namespace {

/// Callers know a column by an address on the leader. Once a plan has used it, its values are with the atoms instead.
class SpreadColumns {
 public:
  SpreadColumns(Command& command, std::size_t atoms) : command_(command), atoms_(atoms) {}

  static ColumnKey key_of(const void* address) { return std::bit_cast<ColumnKey>(address); }

  void spread(const double* address, bool has_values) {
    if (spread_.insert(key_of(address)).second)
      command_.call<&Domain::add_column>(key_of(address), has_values, address);
  }

  /// Brings the leader's values up to date.
  void fetch(const double* address) {
    if (spread_.contains(key_of(address)))
      command_.call<&Domain::read_column>(key_of(address), const_cast<double*>(address));
  }

  /// Of all that begin in these bytes.
  void forget(const void* first, std::size_t bytes) {
    for (auto key = spread_.lower_bound(key_of(first)); key != spread_.end() && *key < key_of(first) + bytes;) {
      const ColumnKey gone = *key;
      key = spread_.erase(key);
      command_.call<&Domain::remove_column>(gone);
    }
  }

  std::size_t atoms() const { return atoms_; }

 private:
  Command& command_;
  const std::size_t atoms_;
  std::set<ColumnKey> spread_;
};

class SpreadStorage final : public Storage {
 public:
  SpreadStorage(SpreadColumns& columns, std::span<const std::byte> bytes)
      : columns_(columns), bytes_(bytes.begin(), bytes.end()) {}

  ~SpreadStorage() override {
    try {
      columns_.forget(bytes_.data(), bytes_.size());
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next order throws it again
    }
  }

  std::byte* address() override { return bytes_.data(); }

  void read(std::span<std::byte> to) override {
    columns_.fetch(reinterpret_cast<const double*>(bytes_.data()));
    std::copy_n(bytes_.begin(), to.size(), to.begin());
  }

 private:
  SpreadColumns& columns_;
  Bytes bytes_;
};

/// Its room takes no memory, unless columns must be brought to the leader.
class SpreadSampler final : public Sampler {
 public:
  SpreadSampler(Command& command, SpreadColumns& columns) : command_(command), columns_(columns) {}

  bool is_in_room(const void* address) const {
    return SpreadColumns::key_of(address) - SpreadColumns::key_of(room_.as<void>()) < room_.bytes();
  }

  double* room(std::size_t values) override {
    columns_.forget(room_.as<void>(), room_.bytes());
    if (room_.bytes() < values * sizeof(double)) room_ = cpu::Pages(values * sizeof(double));
    return room_.as<double>();
  }

  BinSums sum_by_bin(const BinnedColumns& binned) override {
    // A bin's accumulator is as large as the values of 70 atoms, and every rank sends its own.
    constexpr std::size_t kAtomsPerBin = 200;
    if (binned.bin_count * kAtomsPerBin < columns_.atoms()) {
      std::vector<ColumnKey> terms(binned.terms.size());
      std::ranges::transform(binned.terms, terms.begin(), SpreadColumns::key_of);
      return command_.call<&Domain::sum_by_bin>(SpreadColumns::key_of(binned.bins), binned.bin_count, terms);
    }
    columns_.fetch(binned.bins);
    for (const double* const term : binned.terms) columns_.fetch(term);
    return HostSampler().sum_by_bin(binned);
  }

  Extremes extremes(const double* flags, const double* values, std::size_t /*count*/) override {
    return command_.call<&Domain::extremes>(SpreadColumns::key_of(flags), SpreadColumns::key_of(values));
  }

 private:
  Command& command_;
  SpreadColumns& columns_;
  cpu::Pages room_;
};

class SpreadBackend final : public Backend {
 public:
  SpreadBackend(Ranks& ranks, const Founding& founding)
      : command_(ranks, founding),
        columns_(command_, founding.all_atoms),
        numbers_of_baths_(kNumbersPerBath * founding.whole->baths.size()) {}

  Outcome run(StepPlan& plan, PassSequence& sequence, bool /*then_observe*/) override {
    for (const Cell cell : plan.column_cells) {
      const auto* const address = std::bit_cast<const double*>(plan.cells[cell]);
      columns_.spread(address, !sampler_.is_in_room(address));
    }
    RunResult result = command_.call<&Domain::run>(RunOrder(plan, sequence));
    std::ranges::copy(result.order.plan.operations, plan.operations.begin());
    std::ranges::copy(result.order.plan.cells, plan.cells.begin());
    plan.pair_run = result.order.plan.pair_run;
    sequence = result.order.sequence;
    return result.outcome;
  }

  Totals observe() override { return command_.call<&Domain::observe>(); }
  void store(Atoms& atoms) override { command_.call<&Domain::store>(&atoms); }

  std::vector<double> pair_memory() override {
    return numbers_of_baths_ > 0 ? command_.call<&Domain::pair_memory>() : std::vector<double>();
  }

  void recall_pairs(std::span<const double> memory) override {
    if (numbers_of_baths_ == 0 || memory.size() != numbers_of_baths_ + 3 * columns_.atoms()) return;
    const double* const velocities = memory.data() + numbers_of_baths_;
    command_.call<&Domain::recall_pairs>(std::vector<double>(memory.data(), velocities), velocities);
  }

  Spans spans(AtomVector vector) override { return command_.call<&Domain::spans>(vector); }
  Sampler& sampler() override { return sampler_; }

  std::unique_ptr<Storage> keep(std::span<const std::byte> bytes) override {
    return std::make_unique<SpreadStorage>(columns_, bytes);
  }

  void set_lists(const ListSettings& settings) override { command_.call<&Domain::set_lists>(settings); }
  BackendStatistics statistics() const override { return command_.own_domain().statistics(); }
  Costs costs() const override { return command_.own_domain().costs(); }

 private:
  Command command_;
  SpreadColumns columns_;
  SpreadSampler sampler_{command_, columns_};
  const std::size_t numbers_of_baths_;
};

}  // namespace

std::unique_ptr<Backend> make_spread_backend(Ranks& ranks, const Founding& founding) {
  return std::make_unique<SpreadBackend>(ranks, founding);
}

}  // namespace lockstep::parallel
