#include "lockstep/backend/pairs/one_pair.hpp"

#include "lockstep/reduce/instruction_set.hpp"

namespace lockstep {
namespace {

#ifdef __x86_64__
/// Without the instruction, each fused multiply-add is a call.
template <class T, class Real>
__attribute__((target("avx2,fma"))) Interaction<T> evaluate_with_fma(const ForceTables<Real>& tables,
                                                                     const PairLayer& layer, int column,
                                                                     T distance_squared,
                                                                     const PairTraits<Real>& traits) {
  return evaluate_among<PairStyles>(tables, layer, column, distance_squared, traits);
}
#endif

}  // namespace

template <class T, class Real>
Interaction<T> evaluate_layer(const ForceTables<Real>& tables, PairLayer layer, int column, T distance_squared,
                              PairTraits<Real> traits) {
#ifdef __x86_64__
  static const bool has_fma = reduce::is_supported(reduce::InstructionSet::avx2);
  if (has_fma) return evaluate_with_fma(tables, layer, column, distance_squared, traits);
#endif
  return evaluate_among<PairStyles>(tables, layer, column, distance_squared, traits);
}

template Interaction<float> evaluate_layer(const ForceTables<float>&, PairLayer, int, float, PairTraits<float>);
template Interaction<double> evaluate_layer(const ForceTables<float>&, PairLayer, int, double, PairTraits<float>);
template Interaction<double> evaluate_layer(const ForceTables<double>&, PairLayer, int, double, PairTraits<double>);

}  // namespace lockstep
