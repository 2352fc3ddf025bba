add_library(lockstep_reduce STATIC instruction_set.cpp reduce.cpp)
add_library(lockstep::reduce ALIAS lockstep_reduce)
target_include_directories(lockstep_reduce PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
