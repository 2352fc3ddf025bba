#pragma once

#include <span>
#include <string>
#include <vector>

#include "lockstep/backend/field_values.hpp"
#include "lockstep/backend/link_tables.hpp"
#include "lockstep/backend/pairs/layers.hpp"
#include "lockstep/model/pair_terms.hpp"
#include "lockstep/model/system.hpp"
#include "lockstep/numerics/version.hpp"

namespace lockstep {

struct ActingTerm : PairTerm {
  std::vector<double> reaches;  ///< of each column, in the system's units; 0 where it is missing or excluded
};

using PairTerms = std::vector<ActingTerm>;

/// Throws Error if coefficients are missing or faulty.
PairTerms acting_pair_terms(const System& system, const PairField& field);

double longest_reach(const PairTerms& terms);

/// The part of a Problem that follows from the pair style.
struct PairProblem {
  FieldValues pairs;
  std::vector<PairLayer> layers;
  std::vector<Piece<double>> pieces;
  double charge_scale = 0;      ///< a product of two scaled charges is an energy times a length, in kernel units
  std::vector<double> charges;  ///< scaled, by index
  std::vector<BathSettings> baths;
  std::vector<Embedding> embeddings;
  std::vector<Piece<double>> embedding_pieces;
  std::size_t atom_count = 0;

  bool has_lean_pairs() const { return is_lean_style(pairs.style); }
  bool has_coulomb() const { return layer_of(PairForm::coulomb) != nullptr; }

  /// The first of that form; null if there is none.
  const PairLayer* layer_of(PairForm form) const;

  /// Returns a warning, or nothing.
  std::string compile_pairs(const System& system, const PairTerms& terms, const KernelUnits& units,
                            Precision precision);

  /// Sets `atom_count` too.
  void scale_charges(const Atoms& atoms);

  /// For terms that differ from the compiled ones only in what `fix adapt` can change.
  FieldValues changed_pairs(const PairTerms& terms, const KernelUnits& units, Precision precision) const;

  /// A density has no share that a special weight could stand for.
  void refuse_weighted_metals(std::span<const ListedPull> weighted) const;

  /// For `keep`, see Problem::tables.
  template <class Real, class Keep>
  PairLayers<Real> pair_layers(Keep& keep) const {
    constexpr std::size_t kIdleSlots = 512;  // that pad a back end's arrays
    const auto room = [&]<class T>(T /*kind*/, std::size_t count) {
      return const_cast<T*>(keep(std::vector<T>(count)));
    };
    const auto slots_if = [&](PairForm form) { return layer_of(form) != nullptr ? atom_count + kIdleSlots : 0; };
    std::vector<Piece<Real>> rounded(pieces.size());
    for (std::size_t at = 0; at < 4 * pieces.size(); ++at)
      rounded[at / 4].term[at % 4] = static_cast<Real>(pieces[at / 4].term[at % 4]);
    const PairLayer* const metal = layer_of(PairForm::eam);
    return {static_cast<int>(layers.size()),
            static_cast<int>(baths.size()),
            keep(layers),
            keep(rounded),
            keep(std::vector<Real>(charges.begin(), charges.end())),
            keep(baths),
            metal != nullptr ? *metal : PairLayer{},
            keep(embeddings),
            keep(embedding_pieces),
            room(Real{}, slots_if(PairForm::coulomb)),
            room(Motion<Real>{}, slots_if(PairForm::dpd)),
            room(Real{}, slots_if(PairForm::eam)),
            room(Real{}, slots_if(PairForm::eam)),
            room(Bath<Real>{}, baths.size())};
  }
};

}  // namespace lockstep
