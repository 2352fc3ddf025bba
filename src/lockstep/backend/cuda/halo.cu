#include "lockstep/backend/cuda/halo.hpp"

namespace lockstep::gpu {
namespace {

constexpr std::uint32_t kThreads = 256;

/// What the kernels need of a Launch.
template <class Real>
struct HaloView {
  explicit HaloView(const Launch<Real>& launch)
      : space(launch.tables.space),
        layers(launch.tables.layers),
        sites(launch.sites[launch.progress.moved]),
        points(launch.points[launch.progress.moved]),
        records(launch.records[launch.progress.sorted]),
        slot_of(launch.slot_of),
        stride(launch.stride),
        owned(launch.owned) {}

  __device__ Site site(std::uint32_t slot) const {
    return math::bit_cast<Site>(TwoHalves{{sites[slot], sites[slot + stride]}});
  }
  __device__ Vec3<std::uint32_t> anchor(std::uint32_t slot) const {
    return space.anchors(space.fractions(site(slot).position));
  }

  __device__ void move(std::uint32_t slot, const Vec3<double>& position) const {
    Site moved = site(slot);
    moved.position = position;
    const auto halves = math::bit_cast<TwoHalves>(moved);
    sites[slot] = halves.half[0];
    sites[slot + stride] = halves.half[1];
    const Vec3<std::uint64_t> fraction = space.fractions(position);
    for (int axis = 0; axis < 3; ++axis) points[slot].coordinate[axis] = space.coordinate(axis, fraction[axis]);
  }

  Space<Real> space;
  PairLayers<Real> layers;
  uint4* sites;
  Point<Real>* points;
  const Record* records;
  std::uint32_t* slot_of;
  std::uint32_t stride;
  std::uint32_t owned;
};

__device__ std::uint32_t thread_number() { return blockIdx.x * kThreads + threadIdx.x; }

template <class Real>
__global__ void pack_cargo(HaloView<Real> view, std::uint32_t count, Cargo cargo, const std::uint32_t* indices,
                           void* to) {
  const std::uint32_t at = thread_number();
  if (at >= count) return;
  const std::uint32_t slot = view.slot_of[indices[at]];
  if (cargo == Cargo::positions) static_cast<Vec3<double>*>(to)[at] = view.site(slot).position;
  if (cargo == Cargo::motions) static_cast<Motion<Real>*>(to)[at] = view.layers.motions[slot];
  if (cargo == Cargo::slopes) static_cast<Real*>(to)[at] = view.layers.embedding_slopes[slot];
}

template <class Real>
__global__ void unpack_cargo(HaloView<Real> view, std::uint32_t count, Cargo cargo, const void* from) {
  const std::uint32_t at = thread_number();
  if (at >= count) return;
  const std::uint32_t slot = view.slot_of[view.owned + at];
  if (cargo == Cargo::positions) view.move(slot, static_cast<const Vec3<double>*>(from)[at]);
  if (cargo == Cargo::motions) view.layers.motions[slot] = static_cast<const Motion<Real>*>(from)[at];
  if (cargo == Cargo::slopes) {
    view.layers.embedding_slopes[slot] = static_cast<const Real*>(from)[at];
    view.layers.embedding_energies[slot] = 0;
  }
}

template <class Real>
__global__ void write_origins(HaloView<Real> view, std::uint32_t count, Vec3<std::uint32_t>* origins) {
  const std::uint32_t slot = thread_number();
  if (slot >= count) return;
  const std::uint32_t index = view.records[slot].index;
  view.slot_of[index] = slot;
  if (index < view.owned) origins[index] = view.anchor(slot);
}

template <class Real>
__global__ void find_drift(HaloView<Real> view, std::uint32_t count, const Vec3<std::uint32_t>* origins,
                           Vec3<std::uint32_t>* furthest) {
  const std::uint32_t slot = thread_number();
  if (slot >= count || view.records[slot].index >= view.owned) return;
  const Vec3<std::uint32_t> now = view.anchor(slot);
  const Vec3<std::uint32_t> origin = origins[view.records[slot].index];
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint32_t way = min(now[axis] - origin[axis], origin[axis] - now[axis]);
    if (way > (*furthest)[axis]) atomicMax(&(*furthest)[axis], way);
  }
}

template <class Kernel, class Real, class... Arguments>
void begin(Kernel kernel, const Launch<Real>& launch, std::uint32_t count, const Stream& stream,
           Arguments... arguments) {
  if (count == 0) return;
  kernel<<<(count + kThreads - 1) / kThreads, kThreads, 0, stream.get()>>>(HaloView<Real>(launch), count, arguments...);
  check(cudaGetLastError(), "exchanging atoms");
}

}  // namespace

template <class Real>
void Halo<Real>::pack(const Launch<Real>& launch, Cargo cargo, const std::uint32_t* indices, std::uint32_t count,
                      void* to, const Stream& stream) {
  begin(pack_cargo<Real>, launch, count, stream, cargo, indices, to);
}

template <class Real>
void Halo<Real>::unpack(const Launch<Real>& launch, Cargo cargo, const void* from, const Stream& stream) {
  begin(unpack_cargo<Real>, launch, launch.count - launch.owned, stream, cargo, from);
}

template <class Real>
void Halo<Real>::note_origins(const Launch<Real>& launch, Vec3<std::uint32_t>* origins, const Stream& stream) {
  begin(write_origins<Real>, launch, launch.count, stream, origins);
}

template <class Real>
Vec3<std::uint32_t> Halo<Real>::drift(const Launch<Real>& launch, const Vec3<std::uint32_t>* origins,
                                      Vec3<std::uint32_t>* scratch, const Stream& stream) {
  Vec3<std::uint32_t> furthest{};
  check(cudaMemsetAsync(scratch, 0, sizeof furthest, stream.get()), "clearing memory");
  begin(find_drift<Real>, launch, launch.count, stream, origins, scratch);
  stream.copy(&furthest, scratch, sizeof furthest);
  return furthest;
}

template struct Halo<float>;
template struct Halo<double>;

}  // namespace lockstep::gpu
