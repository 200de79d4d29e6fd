# A user's project, made of the manual's examples. test_manual.py writes them into this folder.
cmake_minimum_required(VERSION 3.22)
project(manual LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

add_executable(app library/a-whole-program.cpp)
include(installing/using-the-library.cmake)
include(bbfft/building-a-program-unchanged.cmake)

# An empty folder stands for the download, which test_packages.py really does.
set(FETCHCONTENT_SOURCE_DIR_FFTRIG ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles)
include(installing/using-the-library-2.cmake)

add_executable(solver fragments.cpp)
target_link_libraries(solver PRIVATE fftrig::fftrig)
get_target_property(back_ends fftrig::fftrig INTERFACE_COMPILE_DEFINITIONS)
if(back_ends MATCHES FFTRIG_HAS_CUDA)
  include(caching/ahead-of-time.cmake)
endif()
