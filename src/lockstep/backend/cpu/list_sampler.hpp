#pragma once

#include <atomic>
#include <type_traits>
#include <utility>
#include <vector>

#include "lockstep/backend/cpu/kernels.hpp"
#include "lockstep/backend/cpu/pages.hpp"
#include "lockstep/backend/host_sampler.hpp"

namespace lockstep::cpu {

/// In mixed precision it takes each atom's share of the pairs from the lists, which needs the forces to be current.
template <class Real>
class ListSampler final : public Sampler {
 public:
  ListSampler(Team& team, const Arrays<Real>& arrays, const std::vector<Part<Real>>& parts,
              const Kernels<Real>& kernels)
      : on_host_(&team), team_(team), arrays_(arrays), parts_(parts), kernels_(kernels) {}

  double* room(std::size_t values) override { return on_host_.room(values); }
  BinSums sum_by_bin(const BinnedColumns& columns) override { return on_host_.sum_by_bin(columns); }

  Extremes extremes(const double* flags, const double* values, std::size_t count) override {
    return on_host_.extremes(flags, values, count);
  }

  std::optional<std::vector<AtomShare>> shares(const ShareRequest& request) override {
    if constexpr (std::is_same_v<Real, float>) {
      if (!arrays_.is_wide_only && !request.is_loose) return share_from_lists(request);
    }
    return std::nullopt;
  }

 private:
  ShareRow* rows(std::size_t part) const { return rows_[part].template as<ShareRow>(); }

  std::optional<std::vector<AtomShare>> share_from_lists(const ShareRequest& request) {
    while (rows_.size() < parts_.size())
      rows_.emplace_back((std::size_t{arrays_.padded_count} + kSpareSlots) * sizeof(ShareRow));
    std::vector<AtomShare> shares(request.columns.first == nullptr ? arrays_.count : 0);
    if (request.pair) team_.each([&](int part) { kernels_.share_pairs(arrays_, parts_[part], rows(part)); });
    std::atomic<bool> holds = true;
    team_.each([&](int part) {
      for (std::uint32_t page = parts_[part].first; page < parts_[part].end; page += kPage) collect(part, page);
      if (!finish_shares(arrays_, parts_[part], rows(part), request, shares.data())) holds = false;
    });
    return holds ? std::optional(std::move(shares)) : std::nullopt;
  }

  void collect(std::size_t owner, std::uint32_t page) const {
    for (std::size_t other = 0; other < parts_.size(); ++other) {
      if (other == owner || parts_[other].touches[page / kPage] == 0) continue;
      for (std::uint32_t slot = page; slot < page + kPage; ++slot) {
        const ShareRow theirs = std::exchange(rows(other)[slot], {});
        ShareRow& own = rows(owner)[slot];
        for (int part = 0; part < AtomShare::kParts; ++part) own.sixths[part] += theirs.sixths[part];
        own.load += theirs.load;
      }
    }
  }

  HostSampler on_host_;
  Team& team_;
  const Arrays<Real>& arrays_;
  const std::vector<Part<Real>>& parts_;
  const Kernels<Real>& kernels_;
  std::vector<Pages> rows_;  // by part, for every slot; zero between calls
};

}  // namespace lockstep::cpu
