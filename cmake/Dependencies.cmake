# The libraries that the engine needs. They are linked statically where that is possible, so that the program and the
# Python module can be carried to a machine that lacks them.

find_package(fmt QUIET)
find_package(CLI11 QUIET)
find_path(LOCKSTEP_ZLIB_HEADERS zlib.h)
find_library(LOCKSTEP_ZLIB NAMES libz.a z)
find_path(LOCKSTEP_ZSTD_HEADERS zstd.h)
find_library(LOCKSTEP_ZSTD NAMES libzstd.a zstd)
find_path(LOCKSTEP_STB_HEADERS stb_image_write.h PATH_SUFFIXES stb)

set(debian "")
set(fedora "")
set(conda "")
macro(lockstep_require is_found on_debian on_fedora on_conda)
  if(NOT ${is_found})
    string(APPEND debian " ${on_debian}")
    string(APPEND fedora " ${on_fedora}")
    string(APPEND conda " ${on_conda}")
  endif()
endmacro()
lockstep_require(fmt_FOUND libfmt-dev fmt-devel fmt)
lockstep_require(CLI11_FOUND libcli11-dev cli11-devel cli11)
lockstep_require(LOCKSTEP_ZLIB_HEADERS zlib1g-dev zlib-devel zlib)
lockstep_require(LOCKSTEP_ZSTD_HEADERS libzstd-dev libzstd-devel zstd)
lockstep_require(LOCKSTEP_STB_HEADERS libstb-dev stb_image_write-devel stb)
if(debian)
  message(FATAL_ERROR
    "lockstep needs libraries that are not installed. Run one of these, and try again:\n"
    "  apt-get install${debian}\n"
    "  dnf install${fedora}\n"
    "  conda install -c conda-forge${conda}\n"
    "If they are in a folder of their own, name it in the environment variable CMAKE_PREFIX_PATH.")
endif()

add_library(lockstep::zlib INTERFACE IMPORTED)
target_include_directories(lockstep::zlib INTERFACE ${LOCKSTEP_ZLIB_HEADERS})
target_link_libraries(lockstep::zlib INTERFACE ${LOCKSTEP_ZLIB})

add_library(lockstep::zstd INTERFACE IMPORTED)
target_include_directories(lockstep::zstd INTERFACE ${LOCKSTEP_ZSTD_HEADERS})
target_link_libraries(lockstep::zstd INTERFACE ${LOCKSTEP_ZSTD})

# Distributions ship fmt as a shared library only. As headers alone it is compiled again for every file, so version 9,
# which Debian 12 and Ubuntu 24.04 have, gets one object file instead.
if(fmt_VERSION_MAJOR EQUAL 9)
  add_library(lockstep_fmt STATIC ${CMAKE_CURRENT_LIST_DIR}/fmt9.cpp)
  target_compile_definitions(lockstep_fmt PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_COMPILE_DEFINITIONS>)
  target_include_directories(lockstep_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  add_library(lockstep_fmt INTERFACE)
  target_link_libraries(lockstep_fmt INTERFACE fmt::fmt-header-only)
endif()
add_library(lockstep::fmt ALIAS lockstep_fmt)
