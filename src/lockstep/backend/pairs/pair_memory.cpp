#include "lockstep/backend/pairs/pair_memory.hpp"

#include <algorithm>

namespace lockstep {
namespace {

/// Calls visit(number) for all that is remembered, in order.
template <class Real, class Visit>
void for_each_remembered(const PairLayers<Real>& layers, std::size_t atoms, const std::uint32_t* slot_of, Visit visit) {
  for (Bath<Real>& bath : std::span(layers.baths, layers.bath_count)) {
    for (std::uint32_t* const word : {&bath.key, bath.masks, bath.masks + 1, &bath.flows}) visit(*word);
    visit(bath.amplitude);
    for (Real& component : bath.gradient) visit(component);
  }
  std::vector<std::uint64_t> ids_and_slots(atoms);
  for (std::size_t slot = 0; slot < atoms; ++slot)
    ids_and_slots[slot] = slot_of != nullptr ? slot_of[slot] : std::uint64_t{layers.motions[slot].id} << 32 | slot;
  if (slot_of == nullptr) std::sort(ids_and_slots.begin(), ids_and_slots.end());
  for (const std::uint64_t both : ids_and_slots) {
    for (Real& component : layers.motions[both & 0xffffffffU].velocity.component) visit(component);
  }
}

}  // namespace

template <class Real>
std::vector<double> remember_pairs(const PairLayers<Real>& layers, std::size_t atoms, const std::uint32_t* slot_of) {
  std::vector<double> memory;
  if (layers.motions != nullptr)
    for_each_remembered(layers, atoms, slot_of, [&](auto number) { memory.push_back(number); });
  return memory;
}

template <class Real>
void recall_pairs_into(const PairLayers<Real>& layers, std::size_t atoms, std::span<const double> memory,
                       const std::uint32_t* slot_of) {
  if (layers.motions == nullptr || memory.size() != kNumbersPerBath * layers.bath_count + 3 * atoms) return;
  auto next = memory.begin();
  for_each_remembered(layers, atoms, slot_of, [&]<class Number>(Number& number) {
    const double value = *next++;
    number = static_cast<Number>(std::is_integral_v<Number> ? std::clamp(value, 0.0, 0x1p32 - 1) : value);
  });
}

template std::vector<double> remember_pairs(const PairLayers<float>&, std::size_t, const std::uint32_t*);
template std::vector<double> remember_pairs(const PairLayers<double>&, std::size_t, const std::uint32_t*);
template void recall_pairs_into(const PairLayers<float>&, std::size_t, std::span<const double>, const std::uint32_t*);
template void recall_pairs_into(const PairLayers<double>&, std::size_t, std::span<const double>, const std::uint32_t*);

}  // namespace lockstep
