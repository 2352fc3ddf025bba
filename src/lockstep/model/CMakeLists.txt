lockstep_layer(model
  SOURCES atoms.cpp box.cpp coefficients.cpp create_atoms.cpp create_bonds.cpp force_field.cpp lattice.cpp limits.cpp
          near_pairs.cpp replicate.cpp setup_random.cpp system.cpp velocities.cpp
  USES lockstep_physics lockstep::reduce fmt::fmt)
