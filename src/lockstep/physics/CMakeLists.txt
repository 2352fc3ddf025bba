lockstep_layer(physics SOURCES style_info.cpp USES lockstep_numerics)
