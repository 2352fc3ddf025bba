#pragma once

#include <cstddef>

#include "lockstep/backend/cuda/bin_sums.hpp"
#include "lockstep/backend/cuda/members.hpp"

namespace lockstep::gpu {

/// Its kernels are apart from the one that takes the steps, and use none of its lists.
template <class Real>
class CardSampler final : public Sampler {
 public:
  CardSampler(const Launch<Real>& launch, const Stream& stream) : launch_(launch), stream_(stream) {}

  /// Says which copies of the arrays are current.
  void look_at(const AtomsOnCard& atoms) { atoms_ = atoms; }

  double* room(std::size_t values) override { return room_.at_least<double>(values, stream_); }

  BinSums sum_by_bin(const BinnedColumns& columns) override { return reducer_.sum_by_bin(columns, stream_); }

  Extremes extremes(const double* flags, const double* values, std::size_t count) override {
    return reducer_.extremes(flags, values, static_cast<std::uint32_t>(count), stream_);
  }

  std::optional<PairCounts> count_pairs(const PairHistograms& histograms) override {
    const ForceTables<Real>& tables = launch_.tables;
    return gpu::count_pairs(sort(histograms.grid, histograms.group),
                            {tables.atom_types, tables.excluded, tables.shunning}, histograms, stream_);
  }

  std::optional<std::vector<IndexPair>> choose_pairs(const PairingRule& rule) override {
    const ForceTables<Real>& tables = launch_.tables;
    const Ties ties{tables.bonded, tables.bond_type, tables.excluded, tables.shunning};
    return chooser_(sort(rule.grid, rule.group), ties, rule, stream_);
  }

  std::optional<std::vector<AtomShare>> shares(const ShareRequest& request) override {
    // The traits are by the slots of the other kernel.
    if (launch_.tables.layers.has_traits()) return std::nullopt;
    return find_shares(sort(request.grid, kGroupAll), launch_.tables, request, stream_);
  }

 private:
  MembersOnCard sort(const PairGrid& grid, GroupMask group) {
    constexpr std::uint32_t kWord = sizeof(std::uint32_t);
    const auto* const words = reinterpret_cast<const std::uint32_t*>(launch_.points[launch_.progress.moved]);
    constexpr std::size_t kTypeWord = offsetof(Point<Real>, type) / kWord;
    const TypesOnCard types{&words[kTypeWord], sizeof(Point<Real>) / kWord};
    return sorter_(atoms_, types, launch_.count, grid, group, stream_);
  }

  const Launch<Real>& launch_;
  const Stream& stream_;
  AtomsOnCard atoms_{};
  Buffer room_;
  ColumnReducer reducer_;
  MemberSorter sorter_;
  PairChooser chooser_;
};

}  // namespace lockstep::gpu
