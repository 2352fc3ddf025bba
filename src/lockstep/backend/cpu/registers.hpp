#pragma once

// Moving data into and out of vector registers, for the instruction set of the including file.
//
// This and the *_kernel.hpp files are included by one file per instruction set. Their unnamed namespaces keep each
// set's code to itself.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "lockstep/backend/cpu/arrays.hpp"
#include "lockstep/numerics/lanes.hpp"

namespace lockstep::cpu {
namespace {

#if defined(__AVX512F__)
inline constexpr int kRegisterBytes = 64;
#elif defined(__AVX2__)
inline constexpr int kRegisterBytes = 32;
#else
inline constexpr int kRegisterBytes = 16;
#endif

/// A register of T, but at least one quad.
template <class T>
using Register = Vector<T, (kRegisterBytes < 4 * sizeof(T) ? 4 : kRegisterBytes / sizeof(T))>;

using Doubles = Register<double>;
using Words = Register<std::uint32_t>;

template <class V>
LOCKSTEP_INLINE V load(const void* from) {
  V value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <class V>
LOCKSTEP_INLINE void store(void* to, V value) {
  __builtin_memcpy(to, &value, sizeof value);
}

template <class V, class T>
LOCKSTEP_INLINE Vec3<V> load_axes(const Vec3<T*>& arrays, std::uint32_t slot) {
  return {load<V>(arrays[0] + slot), load<V>(arrays[1] + slot), load<V>(arrays[2] + slot)};
}

template <class V, class T>
LOCKSTEP_INLINE void store_axes(const Vec3<T*>& arrays, std::uint32_t slot, const Vec3<V>& values) {
  LOCKSTEP_UNROLL
  for (int axis = 0; axis < 3; ++axis) store(arrays[axis] + slot, values[axis]);
}

template <class V, class Lane, int... Index>
LOCKSTEP_INLINE V generate(const Lane& lane, std::integer_sequence<int, Index...> /*lanes*/) {
  return V{static_cast<ElementOf<V>>(lane(Index))...};
}

/// The vector of lane(0), lane(1) and so on.
template <class V, class Lane>
LOCKSTEP_INLINE V generate(const Lane& lane) {
  return generate<V>(lane, std::make_integer_sequence<int, kLanes<V>>{});
}

template <class V>
LOCKSTEP_INLINE V lane_numbers() {
  return generate<V>([](int lane) LOCKSTEP_LAMBDA { return lane; });
}

template <class V>
inline constexpr int kQuads = kLanes<V> / 4;

template <class V>
using QuadOf = Vector<ElementOf<V>, 4>;

/// Joins the quads at address(0), address(1) and so on.
template <class V, class Address>
LOCKSTEP_INLINE V load_quads(const Address& address) {
  const auto quad = [&](int index) LOCKSTEP_LAMBDA { return load<QuadOf<V>>(address(index)); };
  if constexpr (kQuads<V> == 1) {
    return quad(0);
#ifdef __AVX512F__
  } else if constexpr (kQuads<V> == 4) {
    // A masked broadcast from memory leaves the one shuffle port free.
    __m512i all = _mm512_castsi128_si512(__m128i(quad(0)));
    all = _mm512_mask_broadcast_i32x4(all, 0x00f0, __m128i(quad(1)));
    all = _mm512_mask_broadcast_i32x4(all, 0x0f00, __m128i(quad(2)));
    return V(_mm512_mask_broadcast_i32x4(all, 0xf000, __m128i(quad(3))));
  } else if constexpr (sizeof(V) == 64) {
    const __m512i low = _mm512_castsi256_si512(__m256i(quad(0)));
    return V(_mm512_mask_broadcast_i64x4(low, 0xf0, __m256i(quad(1))));
#endif
#ifdef __AVX2__
  } else {
    return V(_mm256_inserti128_si256(_mm256_castsi128_si256(__m128i(quad(0))), __m128i(quad(1)), 1));
#endif
  }
}

template <class V, class Visit, int... Index>
LOCKSTEP_INLINE void for_each_quad(V v, const Visit& visit, std::integer_sequence<int, Index...> /*quads*/) {
  (visit(Index, __builtin_shufflevector(v, v, 4 * Index, 4 * Index + 1, 4 * Index + 2, 4 * Index + 3)), ...);
}

/// Calls visit(index, quad) for each quad of a vector.
template <class V, class Visit>
LOCKSTEP_INLINE void for_each_quad(V v, const Visit& visit) {
  for_each_quad(v, visit, std::make_integer_sequence<int, kQuads<V>>{});
}

template <int A, int B, int C, int D, class V, int... Lane>
LOCKSTEP_INLINE V shuffle_quads(V a, V b, std::integer_sequence<int, Lane...> /*lanes*/) {
  constexpr int kPick[] = {A, B, C, D};
  return __builtin_shufflevector(a, b, (Lane / 4 * 4 + kPick[Lane % 4] % 4 + kPick[Lane % 4] / 4 * kLanes<V>)...);
}

/// The same shuffle in each quad: 0 to 3 pick from a, and 4 to 7 from b.
template <int A, int B, int C, int D, class V>
LOCKSTEP_INLINE V shuffle_quads(V a, V b) {
  return shuffle_quads<A, B, C, D>(a, b, std::make_integer_sequence<int, kLanes<V>>{});
}

/// Transposes the four-by-four block that each quad position holds across the four vectors.
template <class V>
LOCKSTEP_INLINE void transpose(V (&v)[4]) {
  // Each width takes the pattern that x86 does in one instruction.
  constexpr bool kIsNarrow = sizeof(ElementOf<V>) == 4;
  constexpr int kSecond = kIsNarrow ? 1 : 2;
  constexpr int kThird = kIsNarrow ? 2 : 1;
  const V first_01 = shuffle_quads<0, 4, kSecond, kSecond + 4>(v[0], v[1]);
  const V first_23 = shuffle_quads<0, 4, kSecond, kSecond + 4>(v[2], v[3]);
  const V last_01 = shuffle_quads<kThird, kThird + 4, 3, 7>(v[0], v[1]);
  const V last_23 = shuffle_quads<kThird, kThird + 4, 3, 7>(v[2], v[3]);
  v[0] = shuffle_quads<0, 1, 4, 5>(first_01, first_23);
  v[kSecond] = shuffle_quads<2, 3, 6, 7>(first_01, first_23);
  v[kThird] = shuffle_quads<0, 1, 4, 5>(last_01, last_23);
  v[3] = shuffle_quads<2, 3, 6, 7>(last_01, last_23);
}

/// Reads consecutive quads as four vectors of components.
template <class V, class Real>
LOCKSTEP_INLINE void load_components(const Quad<Real>* from, V (&components)[4]) {
  LOCKSTEP_UNROLL
  for (int k = 0; k < 4; ++k)
    components[k] = load_quads<V>([&](int quad) LOCKSTEP_LAMBDA { return from + 4 * quad + k; });
  transpose(components);
}

template <class V, class Real>
LOCKSTEP_INLINE void store_components(Quad<Real>* to, V (&components)[4]) {
  transpose(components);
  LOCKSTEP_UNROLL
  for (int k = 0; k < 4; ++k) {
    for_each_quad(components[k], [&](int quad, auto value) LOCKSTEP_LAMBDA { store(to + 4 * quad + k, value); });
  }
}

LOCKSTEP_INLINE Words look_up(const std::uint32_t* table, Words index) {
#ifdef __AVX512F__
  return Words(_mm512_mask_i32gather_epi32(__m512i{}, 0xffff, __m512i(index), table, 4));
#else
  std::uint32_t lanes[kLanes<Words>];
  store(lanes, index);
  // Else the compiler extracts each lane from the register, which is slower than reading it back.
  asm("" : "+m"(lanes));
  return generate<Words>([&](int lane) LOCKSTEP_LAMBDA { return table[lanes[lane]]; });
#endif
}

/// One field of a table, from each lane's own column.
template <class V, class Real>
LOCKSTEP_INLINE V look_up(const FieldTable<Real>& table, int field, BitsOf<V> column) {
  const Real* row = table.row(field);
#if defined(__AVX512F__)
  if constexpr (sizeof(Real) == 4) {
    if (table.columns <= 16) return _mm512_maskz_permutexvar_ps(0xffff, __m512i(column), load<V>(row));
    return _mm512_mask_i32gather_ps(V{}, 0xffff, __m512i(column), row, 4);
  }
#elif defined(__AVX2__)
  if constexpr (sizeof(Real) == 4) {
    if (table.columns <= 8) return _mm256_permutevar8x32_ps(load<V>(row), __m256i(column));
    return _mm256_i32gather_ps(row, __m256i(column), 4);
  }
#endif
  return generate<V>([&](int lane) LOCKSTEP_LAMBDA { return row[column[lane]]; });
}

#if defined(__AVX2__) && !defined(__AVX512F__)
/// For each set of eight lanes, their numbers from the front.
struct PackingOrder {
  std::uint8_t lanes[256][8]{};

  constexpr PackingOrder() {
    for (int set = 0; set < 256; ++set) {
      int count = 0;
      for (std::uint8_t lane = 0; lane < 8; ++lane) {
        if ((set >> lane & 1) != 0) lanes[set][count++] = lane;
      }
    }
  }
};
inline constexpr PackingOrder kPackingOrder;
#endif

/// Writes the lanes of `values` whose `chosen` is negative, side by side, and returns their number. It may write a
/// whole register.
LOCKSTEP_INLINE int pack(std::uint32_t* to, Words values, Words chosen) {
#if defined(__AVX512F__)
  const __mmask16 set = _mm512_movepi32_mask(__m512i(chosen));
  store(to, _mm512_maskz_compress_epi32(set, __m512i(values)));
  return __builtin_popcount(set);
#elif defined(__AVX2__)
  const int set = _mm256_movemask_ps(__m256(chosen));
  const __m256i order = _mm256_cvtepu8_epi32(_mm_loadu_si64(kPackingOrder.lanes[set]));
  store(to, _mm256_permutevar8x32_epi32(__m256i(values), order));
  return __builtin_popcount(set);
#else
  int count = 0;
  for (int lane = 0; lane < kLanes<Words>; ++lane) {
    to[count] = values[lane];
    count += static_cast<int>(chosen[lane] >> 31);
  }
  return count;
#endif
}

}  // namespace
}  // namespace lockstep::cpu
