option(FFTRIG_WITH_CUFFT "Benchmark cuFFT if it is found" ON)
option(FFTRIG_WITH_VKFFT "Benchmark VkFFT if it is found" ON)
option(FFTRIG_WITH_CLFFT "Benchmark clFFT if it is found" ON)

find_package(benchmark 1.7 REQUIRED)

set(commit_source ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
add_custom_target(fftrig-commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_source}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/write_commit.cmake
  BYPRODUCTS ${commit_source}
  COMMENT "Reading the commit"
  VERBATIM)

add_library(fftrig-bench-core STATIC
  adapters/axes.cpp
  adapters/cufft_layout.cpp
  adapters/fftrig.cpp
  adapters/fftw.cpp
  adapters/library.cpp
  adapters/override.cpp
  adapters/vkfft_layout.cpp
  command_line.cpp
  measure/conditions.cpp
  measure/device_copy.cpp
  measure/energy.cpp
  measure/google_benchmark.cpp
  measure/nvml.cpp
  measure/peak_flops.cpp
  measure/plan_time.cpp
  measure/race.cpp
  measure/residency.cpp
  measure/launching.cpp
  plan_study/experiments.cpp
  plan_study/modes.cpp
  plan_study/study.cpp
  plan_study/wave.cpp
  plan_study/workers.cpp
  program.cpp
  sweep/interrupt.cpp
  sweep/name_filter.cpp
  sweep/remote.cpp
  sweep/results_file.cpp
  sweep/results_place.cpp
  sweep/shard.cpp
  sweep/sweep.cpp
  ${commit_source})
add_dependencies(fftrig-bench-core fftrig-commit)
target_link_libraries(fftrig-bench-core
  PUBLIC fftrig-flags
  PRIVATE benchmark::benchmark CLI11::CLI11 FFTW::single FFTW::double ${CMAKE_DL_LIBS})
# Large header-only libraries, outside all timing: optimising them only slows the build.
set_source_files_properties(command_line.cpp sweep/results_file.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(sweep/results_file.cpp PROPERTIES
  COMPILE_DEFINITIONS FFTRIG_BUILD_TYPE="$<LOWER_CASE:$<CONFIG>>")
# Version 1.8 wants a unit on --benchmark_min_time, and 1.7 refuses one.
set_source_files_properties(measure/google_benchmark.cpp PROPERTIES COMPILE_DEFINITIONS
  FFTRIG_BENCHMARK_SECONDS_SUFFIX="$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>")

set(peers FFTW)

macro(add_peer name)
  list(APPEND peers ${name})
  set_property(SOURCE adapters/library.cpp APPEND PROPERTY COMPILE_DEFINITIONS FFTRIG_BENCH_${name})
endmacro()

function(add_vkfft back_end number)
  set(target fftrig-vkfft-${back_end})
  add_library(${target} OBJECT adapters/vkfft.cpp)
  target_include_directories(${target} SYSTEM PRIVATE ${FFTRIG_VKFFT_INCLUDE_DIR})
  target_compile_definitions(${target} PRIVATE VKFFT_BACKEND=${number} CL_TARGET_OPENCL_VERSION=300)
  # Optimised in every build, to be fair to its plan time, most of which is the driver's compiler.
  # Its code is inlined into ours, where the optimiser's warnings no longer count as a header's.
  target_compile_options(${target} PRIVATE -O1 -w)
  target_link_libraries(${target} PRIVATE fftrig-verify)
  target_sources(fftrig-bench-core PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

if(FFTRIG_WITH_CUFFT AND FFTRIG_HAS_CUDA AND TARGET CUDA::cufft)
  add_peer(CUFFT)
  target_sources(fftrig-bench-core PRIVATE adapters/cufft.cpp)
  target_link_libraries(fftrig-bench-core PRIVATE CUDA::cufft)
endif()

if(FFTRIG_WITH_VKFFT)
  find_path(FFTRIG_VKFFT_INCLUDE_DIR vkFFT.h DOC "The folder that holds vkFFT.h")
  if(FFTRIG_VKFFT_INCLUDE_DIR)
    if(FFTRIG_HAS_OPENCL)
      add_peer(VKFFT_OPENCL)
      add_vkfft(opencl 3)
    endif()
    if(FFTRIG_HAS_CUDA)
      add_peer(VKFFT_CUDA)
      add_vkfft(cuda 1)
      target_sources(fftrig-bench-core PRIVATE adapters/cuda_driver.cpp)
      # Not CUDA::nvrtc, which in older CMake brings the driver with it.
      target_link_libraries(fftrig-bench-core PRIVATE CUDA::cudart_static ${CUDA_nvrtc_LIBRARY})
    endif()
  endif()
endif()

if(FFTRIG_WITH_CLFFT AND FFTRIG_HAS_OPENCL)
  find_path(FFTRIG_CLFFT_INCLUDE_DIR clFFT.h)
  find_library(FFTRIG_CLFFT_LIBRARY clFFT)
  if(FFTRIG_CLFFT_INCLUDE_DIR AND FFTRIG_CLFFT_LIBRARY)
    add_peer(CLFFT)
    target_sources(fftrig-bench-core PRIVATE adapters/clfft.cpp)
    target_include_directories(fftrig-bench-core SYSTEM PRIVATE ${FFTRIG_CLFFT_INCLUDE_DIR})
    target_link_libraries(fftrig-bench-core PRIVATE ${FFTRIG_CLFFT_LIBRARY})
  endif()
endif()

list(JOIN peers ", " peers)
message(STATUS "fftrig: peers: ${peers}")

add_executable(fftrig-bench main.cpp)
target_link_libraries(fftrig-bench PRIVATE fftrig-bench-core)

if(FFTRIG_BUILD_TESTS)
  add_subdirectory(tests)
endif()
