lockstep_layer(engine USES lockstep_backend)
# Compiling fixes takes no time that a user would see.
file(GLOB fix_compilers fixes/*.cpp minimize/*.cpp)
set_source_files_properties(${fix_compilers} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
