#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lockstep/backend/cpu/arrays.hpp"

namespace lockstep::cpu {

/// One list of links, as an array for each of their words. The first words are the slots of their atoms.
class LinkColumns {
 public:
  static constexpr int kMostWords = 5;

  void clear(int slots, int words);
  void add(const std::array<std::uint32_t, kMostWords>& link);

  /// Fills the last batch with copies of the first link.
  void pad();

  void renumber(const std::uint32_t* new_slots);
  void mark_pages(std::uint8_t* touches) const;

  const std::uint32_t* operator[](int word) const { return columns_[word].data(); }
  std::size_t count() const { return count_; }
  std::size_t bytes() const { return words_ * columns_[0].size() * sizeof(std::uint32_t); }

 private:
  std::array<std::vector<std::uint32_t>, kMostWords> columns_;
  int slots_ = 0;
  int words_ = 0;
  std::size_t count_ = 0;
};

/// The storage behind one part's LinkLists.
class LinkStorage {
 public:
  /// In a domain, the links are on three sides. The *inner* ones are tallied here alone. Those on the *border* tie an
  /// atom to a ghost, and both domains tally them. The *foreign* angles and torsions are tallied by another domain.
  using Sides = std::array<LinkLists*, 3>;

  /// For the slots from `first` to `end`, after a sort that has moved each atom to `new_slots` of its old one.
  template <class Real>
  void build(const Arrays<Real>& arrays, std::uint32_t first, std::uint32_t end, const Sides& sides,
             const std::uint32_t* new_slots);

  /// The next build lists them anew.
  void forget(const Sides& sides);

  /// Sets the byte of each page that holds an atom of a link.
  void mark_pages(std::uint8_t* touches) const;

  std::size_t bytes() const;

 private:
  // Indices into lists_.
  static constexpr int kBonds = 0;
  static constexpr int kAngles = kBonds + kMostSubStyles;
  static constexpr int kWeighted = kAngles + kMostSubStyles;
  static constexpr int kTorsions = kWeighted + 1;
  static constexpr int kBorder = kTorsions + 2;  // added to those for the other sides
  static constexpr int kForeign = 2 * kBorder;

  void clear();
  void publish(const Sides& sides);

  template <class Real>
  void list_ties_of(const Arrays<Real>& arrays, std::uint32_t slot);

  template <class Real>
  void list_bends_of(const Arrays<Real>& arrays, std::uint32_t slot);

  std::array<LinkColumns, 3 * kBorder> lists_;
  std::int64_t builds_ = 0;
};

}  // namespace lockstep::cpu
