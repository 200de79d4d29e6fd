foreach(name convolution filter_bank poisson)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE fftrig::fftrig)
  set_target_properties(${name} PROPERTIES CXX_STANDARD 17)
  add_test(NAME example-${name} COMMAND ${name})
  set_tests_properties(example-${name} PROPERTIES LABELS device)
endforeach()

# Its kernels need a device at build time, so its test builds it.
add_executable(aot-opencl EXCLUDE_FROM_ALL aot_opencl.cpp)
target_link_libraries(aot-opencl PRIVATE fftrig::opencl)
add_aot_kernels_to_target(TARGET aot-opencl PREFIX kernels DEVICE opencl:0 LIST scfi16*1000)

add_test(NAME example-aot-opencl-builds
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target aot-opencl)
add_test(NAME example-aot-opencl COMMAND aot-opencl)
set_tests_properties(example-aot-opencl-builds PROPERTIES
  LABELS device FIXTURES_SETUP aot-opencl RUN_SERIAL ON)
set_tests_properties(example-aot-opencl PROPERTIES
  LABELS device FIXTURES_REQUIRED aot-opencl ENVIRONMENT FFTRIG_JIT=forbid)
set_target_properties(aot-opencl PROPERTIES CXX_STANDARD 17)

if(FFTRIG_HAS_CUDA AND TARGET CUDA::cuda_driver)
  add_executable(aot-cuda aot_cuda.cpp)
  target_link_libraries(aot-cuda PRIVATE fftrig::cuda CUDA::cuda_driver)
  add_aot_kernels_to_target(TARGET aot-cuda PREFIX kernels DEVICE sm_80 sm_90 LIST scfi16*1000)
  set_target_properties(aot-cuda PROPERTIES CXX_STANDARD 17)

  # The loader's log shows that the compilers stay out. Without a driver the program cannot start.
  add_test(NAME example-aot-cuda COMMAND aot-cuda)
  set_tests_properties(example-aot-cuda PROPERTIES
    LABELS device ENVIRONMENT "FFTRIG_JIT=forbid;LD_DEBUG=files" FAIL_REGULAR_EXPRESSION "libnvrtc|libnvJitLink"
    SKIP_REGULAR_EXPRESSION "error while loading shared libraries: libcuda;no CUDA device;no module that loads")
endif()

add_executable(tune-sum tune_sum.cpp)
target_link_libraries(tune-sum PRIVATE fftrig::fftrig)
set_target_properties(tune-sum PROPERTIES CXX_STANDARD 17)
add_test(NAME example-tune-sum COMMAND tune-sum)
set_tests_properties(example-tune-sum PROPERTIES LABELS device)
