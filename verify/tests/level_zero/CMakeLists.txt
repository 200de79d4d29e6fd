# The translator must not be newer than the LLVM of PoCL, which reads its output.
find_program(FFTRIG_LLVM_SPIRV NAMES llvm-spirv-15 llvm-spirv-14)
if(NOT FFTRIG_LLVM_SPIRV OR NOT FFTRIG_LEVEL_ZERO_LIBRARY)
  message(STATUS "fftrig: llvm-spirv-15 or the loader was not found, so Level Zero is not tested")
  return()
endif()

# The loader wants every table of its version, so those that driver.cpp lacks are left empty.
set(empty_tables "")
file(GLOB table_headers ${FFTRIG_LEVEL_ZERO_INCLUDE_DIR}/level_zero/ze*_ddi.h)
foreach(header IN LISTS table_headers)
  file(STRINGS ${header} getters REGEX "^ze.?Get[A-Za-z]+ProcAddrTable\\($")
  foreach(getter IN LISTS getters)
    string(APPEND empty_tables "__attribute__((weak)) int ${getter}void) { return 0; }\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT empty_tables.c CONTENT "@empty_tables@" @ONLY)

add_library(fftrig-test-driver MODULE driver.cpp machine.cpp empty_tables.c)
target_include_directories(fftrig-test-driver PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_compile_definitions(fftrig-test-driver PRIVATE FFTRIG_LLVM_SPIRV="${FFTRIG_LLVM_SPIRV}")
target_compile_options(fftrig-test-driver PRIVATE -O0)
target_link_libraries(fftrig-test-driver PRIVATE fftrig-verify)
target_link_options(fftrig-test-driver PRIVATE LINKER:--exclude-libs,ALL)

fftrig_add_catch_test(fftrig-level-zero-tests
  SOURCES plans_test.cpp LIBRARIES fftrig-verify fftrig::bbfft)
add_test(NAME fftrig-level-zero-algorithms COMMAND fftrig-device-tests [instrumented])
add_test(NAME fftrig-level-zero-tuner COMMAND fftrig-tune-tests)
set(on_the_test_driver
  ZE_ENABLE_ALT_DRIVERS=$<TARGET_FILE:fftrig-test-driver>
  ZE_ENABLE_VALIDATION_LAYER=1
  ZE_ENABLE_PARAMETER_VALIDATION=1
  FFTRIG_TEST_DEVICE=level-zero:0)
set_tests_properties(fftrig-level-zero-tests fftrig-level-zero-algorithms fftrig-level-zero-tuner
  PROPERTIES LABELS device ENVIRONMENT "${on_the_test_driver}")
fftrig_add_pytest(fftrig-level-zero-verbs test_verbs.py ${on_the_test_driver}
  FFTRIG_TOOL=$<TARGET_FILE:fftrig-tool> FFTRIG_BENCH=$<TARGET_FILE:fftrig-bench>)
