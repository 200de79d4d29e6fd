add_library(fftrig-verify STATIC
  check/check_kernels.cpp
  check/error_bound.cpp
  check/oracle.cpp
  check/outcome.cpp
  check/reference.cpp
  check/tensor.cpp
  check/trial.cpp
  check/verifier.cpp)
target_link_libraries(fftrig-verify PUBLIC fftrig-harness PRIVATE FFTW::double FFTW::long_double)

if(FFTRIG_BUILD_TESTS)
  add_subdirectory(tests)
endif()
