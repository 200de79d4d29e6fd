add_executable(fftrig-c-header-test header_test.c)
set_target_properties(fftrig-c-header-test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(fftrig-c-header-test PRIVATE -pedantic-errors)
target_link_libraries(fftrig-c-header-test PRIVATE fftrig::c m)
add_test(NAME fftrig-c-header-test COMMAND fftrig-c-header-test)

fftrig_add_catch_test(fftrig-c-tests SOURCES api_test.cpp LIBRARIES fftrig::c OpenCL::OpenCL)
target_compile_definitions(fftrig-c-tests PRIVATE FFTRIG_TOOL="$<TARGET_FILE:fftrig-tool>")
add_dependencies(fftrig-c-tests fftrig-tool)
set_tests_properties(fftrig-c-header-test fftrig-c-tests PROPERTIES LABELS device)

fftrig_add_pytest(fftrig-c-abi-tests test_abi.py FFTRIG_LIBRARY=$<TARGET_FILE:fftrig-c>)

if(TARGET fftrig-fortran)
  add_executable(fftrig-fortran-test module_test.f90)
  target_link_libraries(fftrig-fortran-test PRIVATE fftrig::fortran)
  add_test(NAME fftrig-fortran-test COMMAND fftrig-fortran-test)
else()
  add_test(NAME fftrig-fortran-test COMMAND echo "no Fortran compiler was found")
endif()
set_tests_properties(fftrig-fortran-test PROPERTIES
  LABELS device SKIP_REGULAR_EXPRESSION "no Fortran compiler")
