find_package(Threads REQUIRED)

lockstep_layer(io USES lockstep_model Threads::Threads)
