if(FFTRIG_HAS_CUDA)
  set(cuda_source cuda_plan_test.cpp)
  set(cuda_tag cuda-plans)
endif()
fftrig_add_catch_test(fftrig-device-tests
  SOURCES algorithms_test.cpp cache_test.cpp callbacks_test.cpp devices.cpp hard_cases_test.cpp
          kinds_test.cpp lifetime_test.cpp opencl_plan_test.cpp stored_kernels_test.cpp
          verifier_test.cpp ${cuda_source}
  LIBRARIES fftrig-verify fftrig-inner
  MAY_SKIP cpu-plans direct-generators huge joined-callbacks opencl-plans unaligned-pointers ${cuda_tag})
set_tests_properties(fftrig-device-tests PROPERTIES LABELS device TIMEOUT 1800)

fftrig_add_catch_test(fftrig-tune-tests
  SOURCES counters_test.cpp devices.cpp tuner_test.cpp tuning_file_test.cpp
  LIBRARIES fftrig-verify fftrig-inner)
if(FFTRIG_HAS_CUDA AND FFTRIG_CUPTI_INCLUDE_DIR)
  target_compile_definitions(fftrig-tune-tests PRIVATE FFTRIG_HAS_CUPTI=1)
endif()
set_tests_properties(fftrig-tune-tests PROPERTIES LABELS device)

find_program(FFTRIG_OCLGRIND oclgrind)
if(FFTRIG_OCLGRIND)
  set(under_oclgrind ${FFTRIG_OCLGRIND} --data-races --check-api $<TARGET_FILE:fftrig-device-tests>)
  add_test(NAME fftrig-oclgrind COMMAND ${under_oclgrind} [instrumented])
  add_test(NAME fftrig-oclgrind-finds-a-race COMMAND ${under_oclgrind} [planted-race])
  set_tests_properties(fftrig-oclgrind fftrig-oclgrind-finds-a-race PROPERTIES
    LABELS device ENVIRONMENT FFTRIG_TEST_DEVICE=opencl:0)
  # Oclgrind reports on stderr, and leaves the exit status alone.
  set(findings "data race|Invalid (read|write)|divergence|OpenCL runtime error|OCLGRIND FATAL")
  set_tests_properties(fftrig-oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION ${findings})
  set_tests_properties(fftrig-oclgrind-finds-a-race PROPERTIES PASS_REGULAR_EXPRESSION "data race")
else()
  message(STATUS "fftrig: Oclgrind was not found, so kernels are not checked for races")
endif()

if(FFTRIG_HAS_LEVEL_ZERO)
  add_subdirectory(level_zero)
endif()

if(FFTRIG_HAS_SYCL)
  fftrig_add_catch_test(fftrig-sycl-tests SOURCES sycl_test.cpp LIBRARIES fftrig-verify)
  set_tests_properties(fftrig-sycl-tests PROPERTIES LABELS device)
endif()
