lockstep_layer(picture USES lockstep_io)
target_include_directories(lockstep_picture SYSTEM PRIVATE ${LOCKSTEP_STB_HEADERS})
