# A user's project. It fetches fftrig if FFTRIG_URL is set, and else finds an installed one.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

if(FFTRIG_URL)
  include(FetchContent)
  FetchContent_Declare(fftrig GIT_REPOSITORY ${FFTRIG_URL} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(fftrig)
  set(bbfft fftrig::bbfft)
else()
  find_package(fftrig 0.1 REQUIRED)
  find_package(bbfft-opencl REQUIRED static)
  set(bbfft bbfft::bbfft-opencl)
endif()

add_executable(kernels kernels.cpp)
target_link_libraries(kernels PRIVATE fftrig::fftrig)
if(NOT FFTRIG_URL)
  add_aot_kernels_to_target(TARGET kernels PREFIX ffts DEVICE opencl:0 LIST "scfo4*3")
endif()

add_executable(transform opencl_program.cpp)
target_link_libraries(transform PRIVATE ${bbfft})
