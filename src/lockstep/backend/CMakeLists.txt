find_package(Threads REQUIRED)

lockstep_layer(backend
  SOURCES balance.cpp cell_grid.cpp problem.cpp problem_fields.cpp frame.cpp host_passes.cpp topology.cpp
          link_problem.cpp link_fields.cpp link_curves.cpp bond_probe.cpp cpu/link_storage.cpp
          row_division.cpp trials.cpp
          reference/reference_backend.cpp
          host_sampler.cpp host_shares.cpp pair_grid.cpp pairing.cpp
          cpu/cores.cpp cpu/cpu_backend.cpp cpu/pages.cpp cpu/scalar_calls.cpp cpu/team.cpp
  USES lockstep_model Threads::Threads)

# A larger unit would change what is inlined into these, which are hot.
set_source_files_properties(cpu/cpu_backend.cpp cpu/scalar_calls.cpp host_passes.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(lockstep_pair_layers OBJECT
  pairs/formula_layer.cpp pairs/metal_layer.cpp pairs/one_pair.cpp pairs/pair_memory.cpp pairs/pair_probe.cpp
  pairs/pair_problem.cpp pairs/pair_scales.cpp pairs/table_layer.cpp)
target_link_libraries(lockstep_pair_layers PRIVATE lockstep_model)
lockstep_compile_in_batches(lockstep_pair_layers)
target_sources(lockstep_backend PRIVATE $<TARGET_OBJECTS:lockstep_pair_layers>)

function(lockstep_cpu_kernels name symbol)
  add_library(lockstep_kernels_${name} OBJECT cpu/kernel_set.cpp cpu/layer_kernel_set.cpp cpu/link_kernel_set.cpp)
  target_include_directories(lockstep_kernels_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(lockstep_kernels_${name} PRIVATE LOCKSTEP_KERNEL_SET=${symbol}
    LOCKSTEP_LAYER_KERNELS=${symbol}ForLayers LOCKSTEP_LINK_KERNELS=${symbol}ForLinks)
  target_compile_options(lockstep_kernels_${name} PRIVATE ${ARGN})
  target_sources(lockstep_backend PRIVATE $<TARGET_OBJECTS:lockstep_kernels_${name}>)
endfunction()

lockstep_cpu_kernels(portable kPortableKernels)
if(LOCKSTEP_X86)
  # Here the portable kernels are a last resort, which is bound by calls for each fused multiply-add.
  target_compile_options(lockstep_kernels_portable PRIVATE $<$<CONFIG:Release>:-O1>)
  lockstep_cpu_kernels(avx2 kAvx2Kernels ${LOCKSTEP_AVX2_FLAGS})
  lockstep_cpu_kernels(avx512 kAvx512Kernels ${LOCKSTEP_AVX512_FLAGS})
endif()

if(LOCKSTEP_HAS_CUDA)
  target_sources(lockstep_backend PRIVATE
    cuda/card_phasors.cpp
    cuda/cards.cpp cuda/cuda_backend.cpp cuda/read_back.cu cuda/resources.cpp cuda/shape.cpp cuda/pair_room.cpp
    cuda/spans.cu cuda/bin_sums.cu cuda/members.cu cuda/pair_counts.cu cuda/shares.cu)
  target_sources(lockstep_backend PRIVATE cuda/pairing.cu cuda/relabelling.cu cuda/halo.cu
    cuda/cargo_bay.cpp cuda/tile_parts.cu)
  function(lockstep_step_kernels real scope)
    foreach(layout Streaming Resident)
      set(kernel lockstep_kernel_${real}_${layout}_${scope})
      add_library(${kernel} OBJECT cuda/step_kernel.cu)
      target_include_directories(${kernel} PRIVATE ${PROJECT_SOURCE_DIR}/src)
      target_compile_definitions(${kernel} PRIVATE LOCKSTEP_REAL=${real} LOCKSTEP_LAYOUT=${layout} LOCKSTEP_SCOPE=${scope}
        $<$<STREQUAL:${scope},lean>:LOCKSTEP_PLAIN_BOX>)
      # Read at each configuration and never cached, since such kernels are slow.
      if(DEFINED ENV{LOCKSTEP_UNOPTIMISED_KERNELS} AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
        target_compile_options(${kernel} PRIVATE --Ofast-compile=max)
      endif()
      target_sources(lockstep_backend PRIVATE $<TARGET_OBJECTS:${kernel}>)
    endforeach()
  endfunction()
  lockstep_step_kernels(float lean)
  lockstep_step_kernels(float piston)
  lockstep_step_kernels(float full)
  lockstep_step_kernels(float layered)
  lockstep_step_kernels(double any)
  target_link_libraries(lockstep_backend PUBLIC CUDA::cudart_static)
  lockstep_compile_in_batches(lockstep_backend)
else()
  target_sources(lockstep_backend PRIVATE cuda/without_cuda.cpp)
endif()
