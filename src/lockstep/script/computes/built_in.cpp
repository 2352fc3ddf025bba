#include "lockstep/script/computes/built_in.hpp"

#include "lockstep/script/computes/energy.hpp"
#include "lockstep/script/computes/temperature.hpp"

namespace lockstep::script {

std::vector<std::shared_ptr<Compute>> built_in_computes() {
  return {temperature_compute({"thermo_temp", "temp"}), pressure_compute({"thermo_press", "pressure"}, "thermo_temp"),
          potential_energy_compute({"thermo_pe", "pe"})};
}

}  // namespace lockstep::script
