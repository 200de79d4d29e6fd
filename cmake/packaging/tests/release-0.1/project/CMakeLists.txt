# A user's project, written for fftrig 0.1.
cmake_minimum_required(VERSION 3.22)
project(release LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(fftrig 0.1 REQUIRED)

foreach(program IN ITEMS app aot_opencl convolution tune_sum names stored)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE fftrig::fftrig)
endforeach()
add_aot_kernels_to_target(TARGET aot_opencl PREFIX kernels DEVICE opencl:0 LIST scfi16*1000)

add_executable(solver manual.cpp)
target_link_libraries(solver PRIVATE fftrig::fftrig)

find_package(fftrig REQUIRED)
find_package(bbfft-opencl REQUIRED static)
find_package(bbfft-aot-generate REQUIRED shared)
add_executable(bbfft_program bbfft_program.cpp)
target_link_libraries(bbfft_program PRIVATE bbfft::bbfft-opencl)
add_executable(bbfft_names bbfft_names.cpp)
target_link_libraries(bbfft_names PRIVATE fftrig::bbfft)

# The build's options and the machine say which back ends are due, so that a lost FFTRIG_HAS_ macro
# fails and does not merely leave code out.
load_cache(${FFTRIG_BUILD_DIR} READ_WITH_PREFIX built_ FFTRIG_WITH_CUDA FFTRIG_WITH_LEVEL_ZERO)

find_package(CUDAToolkit 12 QUIET)
if(built_FFTRIG_WITH_CUDA AND CUDAToolkit_FOUND)
  target_compile_definitions(names PRIVATE CUDA_IS_DUE)
  add_aot_kernels_to_target(TARGET solver PREFIX kernels DEVICE sm_80 sm_90 LIST scfi16 drfo128x128)
  if(TARGET CUDA::cuda_driver)
    add_executable(aot_cuda aot_cuda.cpp)
    target_link_libraries(aot_cuda PRIVATE fftrig::fftrig CUDA::cuda_driver)
    add_aot_kernels_to_target(TARGET aot_cuda PREFIX kernels DEVICE sm_90 LIST scfi16*1000
      SUITE aot-suite.txt)
  endif()
endif()

find_path(level_zero_headers level_zero/ze_api.h)
if(built_FFTRIG_WITH_LEVEL_ZERO AND level_zero_headers)
  target_compile_definitions(names PRIVATE LEVEL_ZERO_IS_DUE)
  find_package(bbfft-level-zero REQUIRED)
  target_link_libraries(bbfft_names PRIVATE bbfft::bbfft-level-zero)
endif()
