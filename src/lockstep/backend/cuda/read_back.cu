#include "lockstep/backend/cuda/read_back.hpp"

#include <algorithm>

namespace lockstep::gpu {
namespace {

// Not a power of two, or the planes would evict each other from the host's cache.
constexpr std::uint32_t kChunk = (1U << 15) + 96;
constexpr std::uint32_t kThreads = 256;

/// One plane for each number, so that a warp's writes cross the bus together.
struct Chunk {
  double position[3][kChunk];
  double velocity[3][kChunk];
  double force[3][kChunk];
  std::int32_t image[3][kChunk];
};
static_assert(sizeof(Chunk) >= ReadBack::kLeastRoom);

__global__ void find_slots(AtomsOnCard from, std::uint32_t count) {
  const std::uint32_t slot = blockIdx.x * kThreads + threadIdx.x;
  if (slot < count) from.scratch[from.records[slot].index] = slot;
}

__global__ void fill_chunk(AtomsOnCard from, std::uint32_t first, std::uint32_t count, Chunk* chunk) {
  const std::uint32_t at = blockIdx.x * kThreads + threadIdx.x;
  if (at >= count) return;
  const std::uint32_t slot = from.scratch[first + at];
  const auto site = math::bit_cast<Site>(TwoHalves{{from.sites[slot], from.sites[slot + from.stride]}});
  for (int axis = 0; axis < 3; ++axis) {
    chunk->position[axis][at] = site.position[axis];
    chunk->velocity[axis][at] = from.velocities[slot + axis * from.stride];
    chunk->force[axis][at] = from.forces[slot + axis * from.stride];
    chunk->image[axis][at] = from.records[slot].image[axis];
  }
}

}  // namespace

const Buffer& ReadBack::room() {
  if (chunk_.bytes() == 0) chunk_ = Buffer::pinned(sizeof(Chunk));
  return chunk_;
}

void ReadBack::operator()(const AtomsOnCard& from, Atoms& atoms, const Stream& stream) {
  if (atoms.empty()) return;
  Chunk& chunk = *room().as<Chunk>();
  const auto total = static_cast<std::uint32_t>(atoms.size());
  find_slots<<<(total + kThreads - 1) / kThreads, kThreads, 0, stream.get()>>>(from, total);
  for (std::uint32_t first = 0; first < total; first += kChunk) {
    const std::uint32_t count = std::min(total - first, std::uint32_t{kChunk});
    fill_chunk<<<(count + kThreads - 1) / kThreads, kThreads, 0, stream.get()>>>(from, first, count, &chunk);
    check(cudaGetLastError(), "reading the atoms");
    check(cudaStreamSynchronize(stream.get()), "reading the atoms");
    for (std::uint32_t at = 0; at < count; ++at) {
      Atom& atom = atoms[first + at];
      for (int axis = 0; axis < 3; ++axis) {
        atom.position[axis] = chunk.position[axis][at];
        atom.velocity[axis] = chunk.velocity[axis][at];
        atom.force[axis] = chunk.force[axis][at];
        atom.image[axis] = chunk.image[axis][at];
      }
    }
  }
}

}  // namespace lockstep::gpu
