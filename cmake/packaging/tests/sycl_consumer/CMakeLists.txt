# A project written for bbfft's SYCL library.
cmake_minimum_required(VERSION 3.22)
project(sycl_consumer LANGUAGES CXX)

find_package(bbfft-sycl REQUIRED)
add_executable(transform transform.cpp)
target_compile_options(transform PRIVATE -fsycl)
target_link_options(transform PRIVATE -fsycl)
target_link_libraries(transform PRIVATE bbfft::bbfft-sycl)
