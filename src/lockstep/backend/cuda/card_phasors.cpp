#include "lockstep/backend/cuda/card_phasors.hpp"

#include <string>

#include "lockstep/backend/cuda/resources.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/reduce/device.hpp"

namespace lockstep {
namespace {

template <class T>
struct CopyOnCard {
  CopyOnCard(std::span<const T> values, const gpu::Stream& stream)
      : buffer(gpu::Buffer::on_card(values.size_bytes(), stream)), view(buffer.as<T>(), values.size()) {
    stream.copy(buffer.as<T>(), values.data(), values.size_bytes());
  }

  gpu::Buffer buffer;
  std::span<const T> view;
};

}  // namespace

void phasor_sums_on_card(int card, std::span<const double> positions, std::span<const std::uint64_t> group_offsets,
                         std::span<const double> directions, std::span<reduce::Phasor<double>> results) {
  const gpu::Stream stream(card);
  const CopyOnCard points(positions, stream);
  const CopyOnCard offsets(group_offsets, stream);
  const CopyOnCard waves(directions, stream);
  const gpu::Buffer room = gpu::Buffer::on_card(results.size_bytes(), stream);
  const std::span sums(room.as<reduce::Phasor<double>>(), results.size());
  const reduce::PhasorBatch<double> batch{reduce::interleaved<3>(points.view), reduce::interleaved<3>(waves.view),
                                          offsets.view};
  try {
    reduce::device::Workspace workspace;
    reduce::device::phasor_sums(batch, sums, workspace, stream.get());
    stream.copy(results.data(), sums.data(), results.size_bytes());
  } catch (const reduce::device::Error& error) {
    throw Error(std::string("the GPU failed while summing phasors: ") + error.what());
  }
}

}  // namespace lockstep
