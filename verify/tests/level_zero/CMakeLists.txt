add_library(fftrig-new-loader SHARED new_loader.cpp)
target_include_directories(fftrig-new-loader SYSTEM PRIVATE ${FFTRIG_LEVEL_ZERO_INCLUDE_DIR})
set_target_properties(fftrig-new-loader PROPERTIES
  OUTPUT_NAME ze_loader SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY new-loader)
fftrig_add_catch_test(fftrig-new-loader-tests SOURCES new_loader_test.cpp LIBRARIES fftrig::fftrig)
add_dependencies(fftrig-new-loader-tests fftrig-new-loader)
set_tests_properties(fftrig-new-loader-tests PROPERTIES
  ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:fftrig-new-loader>)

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
target_compile_definitions(fftrig-test-driver PRIVATE FFTRIG_LLVM_SPIRV="${FFTRIG_LLVM_SPIRV}")
target_compile_options(fftrig-test-driver PRIVATE -O0)
target_link_libraries(fftrig-test-driver PRIVATE fftrig-verify fftrig-inner)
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
