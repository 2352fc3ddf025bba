#pragma once

// The spatial bins of compute chunk/atom.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "lockstep/model/box.hpp"
#include "lockstep/script/producer.hpp"

namespace lockstep::script {

class Archive;

/// What becomes of an atom outside all chunks. `mixed` drops it only beyond a bound that was given as a number.
enum class Discard : std::uint8_t { yes, no, mixed };

/// Bins as a script describes them.
struct BinRequest {
  enum class Unit : std::uint8_t { box, lattice, reduced };

  struct Layers {
    int axis = 0;
    std::optional<double> origin;
    double fraction = 0;  ///< of the way from the lower bound to the upper, in place of an origin
    double thickness = 1;
  };

  /// Around a point, or around a line.
  struct Shells {
    std::vector<int> axes;  ///< along which the distance is measured
    Vec3<double> centre{};
    double inner = 0;
    double outer = 0;
    int count = 1;
  };

  std::optional<Shells> shells;
  std::vector<Layers> layers;
  Vec3<std::array<std::optional<double>, 2>> bounds{};  ///< the box's faces, unless given
  bool is_periodic = false;                             ///< the distance from the shells' centre
  Unit unit = Unit::lattice;

  /// The arguments of a style such as bin/2d.
  static BinRequest parse(std::string_view style, Arguments& arguments);

  /// The values of `bound`, `pbc` or `units`.
  void parse_keyword(std::string_view keyword, Arguments& arguments);

  std::size_t coordinates() const { return layers.size() + (shells ? 1 : 0); }

  /// Lattice units become box units. Throws Error if the bins do not suit the box.
  BinRequest resolved(const Box& box, const Vec3<double>& spacing) const;
};

/// Bins that are laid over a box. They count from 0, with the last coordinate changing fastest.
class Bins {
 public:
  /// Throws Error if there would be none, or too many.
  Bins(const BinRequest& request, const Box& box, Discard discard);

  /// Only to be loaded.
  Bins() = default;
  void archive(Archive& archive);

  std::size_t count() const;
  std::size_t coordinates() const { return scales_.size(); }

  /// An atom's bin from 1, or 0 if it is discarded.
  AtomFormula formula(const Box& box) const;

  /// Of the middle of a bin: its radius if it has one, and then its place in each stack of layers.
  double coordinate(std::size_t bin, std::size_t which) const;

  double volume(std::size_t bin, const Box& box) const;

 private:
  /// Equal steps in one coordinate.
  struct Scale {
    std::optional<int> axis;  ///< none for the radius
    double first = 0;
    double step = 1;
    std::size_t count = 1;
    std::array<bool, 2> discards{};  ///< below and above
  };

  void add_shells(const BinRequest::Shells& shells, const Box& box, Discard discard);
  void add_layers(const BinRequest::Layers& layers, const std::array<std::optional<double>, 2>& bounds, const Box& box,
                  Discard discard);
  AtomFormula place_on(const Scale& scale, const Box& box) const;
  std::size_t step_on(std::size_t bin, std::size_t which) const;

  std::vector<Scale> scales_;
  std::vector<int> radial_axes_;
  Vec3<double> centre_{};
  bool is_periodic_ = false;
  bool is_reduced_ = false;
};

}  // namespace lockstep::script
