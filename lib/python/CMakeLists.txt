# The extension module behind fftrig.fft. It is left out where nanobind or Python's headers are missing.
find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind QUIET CONFIG)
endif()
if(NOT nanobind_FOUND)
  if(SKBUILD)
    message(FATAL_ERROR "fftrig.fft needs Python's headers: install python3-dev")
  endif()
  message(STATUS "fftrig: Python module: OFF")
  if(FFTRIG_BUILD_TESTS)
    add_test(NAME fftrig-python-fft-tests COMMAND echo "nanobind was not found")
    set_tests_properties(fftrig-python-fft-tests PROPERTIES SKIP_REGULAR_EXPRESSION "not found")
  endif()
  return()
endif()
message(STATUS "fftrig: Python module: for ${Python_EXECUTABLE}")

set(CMAKE_UNITY_BUILD OFF)
nanobind_add_module(fftrig-python STABLE_ABI NB_SUPPRESS_WARNINGS native.cpp)
target_link_libraries(fftrig-python PRIVATE fftrig::c)

# With PYTHONPATH=build/python, the checkout's package has the module.
set(package ${PROJECT_BINARY_DIR}/python/fftrig)
set_target_properties(fftrig-python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/scripts/fftrig
  ${PROJECT_SOURCE_DIR}/scripts/fftrig/*.py ${PROJECT_SOURCE_DIR}/scripts/fftrig/[a-z]*)
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scripts/fftrig/${entry} ${package}/${entry} SYMBOLIC)
endforeach()

if(FFTRIG_BUILD_TESTS)
  # These test the module and not the kernels, which PoCL then compiles in two thirds of the time.
  fftrig_add_pytest(fftrig-python-fft-tests tests FFTRIG_PACKAGE_DIR=${PROJECT_BINARY_DIR}/python
    POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable)
endif()

if(SKBUILD)
  set_target_properties(fftrig-python PROPERTIES INSTALL_RPATH $ORIGIN/${CMAKE_INSTALL_LIBDIR})
  install(TARGETS fftrig-python DESTINATION .)
endif()
