#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/computes/bins.hpp"
#include "lockstep/script/computes/kept_columns.hpp"

namespace lockstep::script {

/// Which chunk each atom is in at one step.
struct Chunks {
  AtomValues ids;  ///< from 1, and 0 for none
  std::size_t count = 0;

  /// For each term, its sum over the group's atoms in each chunk.
  Columns sums(Session& session, GroupMask group, std::span<const AtomValues> terms) const {
    return sums_by_bin(session, {group}, ids, count, terms);
  }
};

struct ChunkRequest {
  enum class Ids : std::uint8_t { once, nfreq, every };

  std::optional<Input> source;  ///< of the ids, unless they are bins
  BinRequest bins;
  std::string region;
  std::optional<bool> counts_once;
  std::size_t limit = 0;  ///< 0 for none
  bool limit_is_exact = false;
  bool limits_first = false;  ///< before compressing
  bool compresses = false;
  Ids ids = Ids::every;
  Discard discard = Discard::yes;
};

/// compute chunk/atom.
class ChunkAtom final : public Compute, public Participant {
 public:
  ChunkAtom(const Identity& identity, ChunkRequest request);

  /// Throws Error if that compute has another style.
  static ChunkAtom& find(Session& session, std::string_view id);

  Offer offer() const override { return {.scalar = true, .atom_vector = true}; }
  double scalar(Session& session) override { return static_cast<double>(assign(session).count); }
  std::vector<double> per_atom(Session& session, int /*column*/) override { return assign(session).ids.list(session); }
  std::optional<AtomFormula> atom_formula(Session& session, int column) override;
  void begin(Session& session) override;
  void remove(Session& session) override { kept_ids_.remove(session); }
  void archive_state(Session& session, Archive& archive) override;

  Chunks assign(Session& session);

  /// While a token lives, the chunks stay as they are at the next assign(), or at the last if another token lives.
  std::shared_ptr<const void> hold();
  bool is_held_by(const std::shared_ptr<const void>& token) const { return token && token == holders_.lock(); }

  /// A token in place of one that lived at a checkpoint.
  std::shared_ptr<const void> hold_again();

  bool compresses() const { return request_.compresses; }
  std::size_t coordinate_count() const { return request_.source ? 0 : request_.bins.coordinates(); }

  // These have a value for each chunk of the last assign().
  std::vector<double> original_ids() const;
  std::vector<double> coordinates(std::size_t which) const;
  std::vector<double> volumes(const Box& box) const;

 private:
  bool counts_once(const Session& session) const;
  AtomValues raw_ids(Session& session, const AtomSelection& selection) const;
  void count_chunks(Session& session, const AtomSelection& selection, const AtomValues& raw);
  AtomValues final_ids(Session& session, const AtomSelection& selection, const AtomValues& raw) const;
  std::size_t bin_of(std::size_t chunk) const;

  ChunkRequest request_;
  KeptColumns kept_ids_;
  std::weak_ptr<const void> holders_;
  bool is_assigning_ = false;

  bool is_counted_ = false;
  bool is_fixed_for_holders_ = false;
  std::optional<Bins> bins_;
  std::size_t count_ = 0;
  std::vector<double> compressed_;  ///< the raw id of each chunk, ascending
};

}  // namespace lockstep::script
