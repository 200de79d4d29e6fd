# Defines fftrig::sycl_runtime if DPC++ is the compiler, or under SYCL_ROOT or oneAPI's CMPLR_ROOT.
# The back end has no device code, so any C++ compiler can build it against DPC++'s runtime.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH fftrig_compiler_dir)
set(fftrig_sycl_roots ${SYCL_ROOT} $ENV{SYCL_ROOT} $ENV{CMPLR_ROOT} ${fftrig_compiler_dir}/..)
find_path(FFTRIG_SYCL_INCLUDE_DIR sycl/ext/oneapi/backend/level_zero.hpp
  HINTS ${fftrig_sycl_roots} PATH_SUFFIXES include)
find_library(FFTRIG_SYCL_LIBRARY sycl HINTS ${fftrig_sycl_roots} PATH_SUFFIXES lib)

if(FFTRIG_SYCL_INCLUDE_DIR AND FFTRIG_SYCL_LIBRARY AND NOT TARGET fftrig::sycl_runtime)
  add_library(fftrig::sycl_runtime INTERFACE IMPORTED GLOBAL)
  # Searched last: in a conda environment the folder also has its own iconv.h, among others.
  target_compile_options(fftrig::sycl_runtime INTERFACE -idirafter${FFTRIG_SYCL_INCLUDE_DIR})
  target_link_libraries(fftrig::sycl_runtime INTERFACE ${FFTRIG_SYCL_LIBRARY})
  target_compile_definitions(fftrig::sycl_runtime INTERFACE SYCL_DISABLE_FSYCL_SYCLHPP_WARNING)
endif()
