# One way to add a test program, for Catch2 v2 (Debian 12) and v3 (Ubuntu 24.04).
include_guard(GLOBAL)

find_package(Catch2 REQUIRED)

if(Catch2_VERSION VERSION_LESS 3)
  add_library(fftrig_catch STATIC ${CMAKE_CURRENT_LIST_DIR}/catch/main_v2.cpp)
  target_compile_options(fftrig_catch PRIVATE -O0 -fno-sanitize=undefined)
  target_link_libraries(fftrig_catch PUBLIC Catch2::Catch2)
  target_include_directories(fftrig_catch PUBLIC ${CMAKE_CURRENT_LIST_DIR}/catch)
else()
  add_library(fftrig_catch INTERFACE)
  target_link_libraries(fftrig_catch INTERFACE Catch2::Catch2WithMain)
  target_include_directories(fftrig_catch INTERFACE ${CMAKE_CURRENT_LIST_DIR}/catch)
endif()

# Catch2 v2 cannot skip, so a test case that checks nothing fails, unless its tag is listed under
# MAY_SKIP. It is then a test of its own to ctest, and reports as skipped if it checked nothing.
function(fftrig_add_catch_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;MAY_SKIP")
  add_executable(${name} ${arg_SOURCES})
  # Catch's macros take far longer to optimise than to run.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE fftrig_catch ${arg_LIBRARIES})
  set(others ~[.])
  foreach(tag IN LISTS arg_MAY_SKIP)
    add_test(NAME fftrig-${tag} COMMAND ${name} [${tag}])
    set_tests_properties(fftrig-${tag} PROPERTIES
      LABELS device SKIP_REGULAR_EXPRESSION "assertions: - none -" ENVIRONMENT FFTRIG_CACHE=off)
    string(APPEND others ~[${tag}])
  endforeach()
  add_test(NAME ${name} COMMAND ${name} --warn NoAssertions ${others})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT FFTRIG_CACHE=off)
endfunction()
