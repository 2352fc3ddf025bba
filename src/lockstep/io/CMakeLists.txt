find_package(Threads REQUIRED)

lockstep_layer(io USES lockstep_model Threads::Threads lockstep::zlib lockstep::zstd)
