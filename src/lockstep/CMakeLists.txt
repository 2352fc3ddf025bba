# One library per layer. Each links only the layers above it in this list.
find_package(fmt REQUIRED)

# The engine's libraries are static and not installed. Without SOURCES, a layer is every .cpp file under its folder.
function(lockstep_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 LAYER "" "" "SOURCES;USES")
  if(NOT LAYER_SOURCES)
    file(GLOB_RECURSE LAYER_SOURCES CONFIGURE_DEPENDS *.cpp)
  endif()
  add_library(lockstep_${name} STATIC ${LAYER_SOURCES})
  target_include_directories(lockstep_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(lockstep_${name} PUBLIC ${LAYER_USES})
endfunction()

add_subdirectory(numerics)
add_subdirectory(physics)
add_subdirectory(model)
add_subdirectory(backend)
add_subdirectory(engine)
add_subdirectory(io)
add_subdirectory(script)
add_subdirectory(sweep)
add_subdirectory(network)
add_subdirectory(cli)
