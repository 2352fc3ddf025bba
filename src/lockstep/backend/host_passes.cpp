#include "lockstep/backend/host_passes.hpp"

#include <algorithm>

#include "lockstep/backend/operating.hpp"

namespace lockstep {
namespace {

class HostStorage final : public Storage {
 public:
  explicit HostStorage(std::span<const std::byte> bytes) : bytes_(bytes.begin(), bytes.end()) {}

  std::byte* address() override { return bytes_.data(); }
  void read(std::span<std::byte> to) override { std::copy_n(bytes_.begin(), to.size(), to.begin()); }

 private:
  std::vector<std::byte> bytes_;
};

__attribute__((noinline)) void run_program(const Operation& operation, Context context, AtomState<double>* atom,
                                           double (*terms)[kMostSums]) {
  run_machine<double, 1>(operation, context, atom, terms);
}

}  // namespace

void prepare_pass(StepPlan& plan, const Pass& pass) {
  prepare_operations(plan.operations.data(), plan.cells.data(), pass);
}

void resolve_pass(StepPlan& plan, const Pass& pass, const PassSums& sums) {
  Operation& operation = plan.operations[pass.stop];
  double totals[kMostSums];
  for (int sum = 0; sum < operation.sums; ++sum) totals[sum] = sums[sum].round();
  resolve(operation, plan.cells.data(), totals);
}

AtomState<double> operate_on(const Atom& atom, std::size_t index, const TypeMass& mass, const Vec3<double>& unwrapping,
                             StepPlan& plan, const Pass& pass, PassSums& sums) {
  AtomState<double> state[1] = {{atom.position,
                                 atom.velocity,
                                 atom.force,
                                 mass.mass,
                                 mass.inverse,
                                 mass.root,
                                 static_cast<std::uint32_t>(atom.id),
                                 atom.groups,
                                 unwrapping,
                                 static_cast<std::uint32_t>(index),
                                 static_cast<std::uint32_t>(atom.type - 1),
                                 {}}};
  const Context context{pass.clock, plan.cells.data()};
  apply_operations<true>(
      plan.operations.data(), context.cells, pass, state,
      [&](const Operation& operation, std::nullptr_t) { run_program(operation, context, state, nullptr); });
  if (pass.gathers) {
    const Operation& operation = plan.operations[pass.stop];
    double terms[1][kMostSums];
    if (operation.is_general) {
      run_program(operation, context, state, terms);
    } else {
      gather_common_terms(operation, context, state[0], terms[0]);
    }
    for (int sum = 0; sum < operation.sums; ++sum) sums[sum].add(terms[0][sum]);
  }
  return state[0];
}

std::unique_ptr<Storage> keep_on_host(std::span<const std::byte> bytes) { return std::make_unique<HostStorage>(bytes); }

}  // namespace lockstep
