// Each atom's energy and virial, for pe/atom and stress/atom.

#include "lockstep/backend/atom_shares.hpp"
#include "lockstep/backend/cuda/members.hpp"

namespace lockstep::gpu {
namespace {

constexpr std::uint32_t kThreads = 128;

template <class Real>
struct Sharing {
  MembersOnCard atoms;
  ForceTables<Real> tables;
  ShareRequest request;
  AtomShare* shares;
};

template <class Real>
__global__ void __launch_bounds__(kThreads) share_out(const __grid_constant__ Sharing<Real> sharing) {
  const std::uint32_t slot = blockIdx.x * kThreads + threadIdx.x;
  const MembersOnCard& atoms = sharing.atoms;
  if (slot >= atoms.most) return;
  const MemberView<Real> view{sharing.tables.space, sharing.request.grid, atoms.starts, atoms.members, atoms.slots};
  const AtomShare share = share_of(sharing.tables, view, sharing.request, slot);
  if (sharing.shares != nullptr) {
    sharing.shares[view.index(slot)] = share;
  } else {
    sharing.request.columns.put(view.index(slot), share);
  }
}

}  // namespace

template <class Real>
std::vector<AtomShare> find_shares(const MembersOnCard& atoms, const ForceTables<Real>& tables,
                                   const ShareRequest& request, const Stream& stream) {
  if (atoms.most == 0) return {};
  const auto share_into = [&](AtomShare* list) {
    const Sharing<Real> sharing{atoms, tables, request, list};
    share_out<Real><<<atoms.most / kThreads + 1, kThreads, 0, stream.get()>>>(sharing);
    check(cudaGetLastError(), "sharing out the energy");
  };
  if (request.columns.first != nullptr) {
    share_into(nullptr);
    return {};
  }
  std::vector<AtomShare> shares(atoms.most);
  const Buffer on_card = Buffer::on_card(shares.size() * sizeof(AtomShare), stream);
  share_into(on_card.as<AtomShare>());
  stream.copy(shares.data(), on_card.as<void>(), on_card.bytes());
  return shares;
}

template std::vector<AtomShare> find_shares(const MembersOnCard&, const ForceTables<float>&, const ShareRequest&,
                                            const Stream&);
template std::vector<AtomShare> find_shares(const MembersOnCard&, const ForceTables<double>&, const ShareRequest&,
                                            const Stream&);

}  // namespace lockstep::gpu
