# A project outside the tree, in one language, that uses the installed package.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES ${LANGUAGES})

find_package(lockstep 0.1 REQUIRED)

add_executable(consumer ${SOURCE})
target_link_libraries(consumer PRIVATE lockstep::reduce)
