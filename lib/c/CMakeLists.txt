# libfftrig.so: the whole library behind the C API, with nothing else exported.
# These files stay out of the static library. They name every back end, and a linker may take one
# of them just for a member of std::string that it holds.
add_library(fftrig-c SHARED boundary.cpp devices.cpp execution.cpp plans.cpp ../backends/catalogue.cpp)
add_library(fftrig::c ALIAS fftrig-c)
set_target_properties(fftrig-c PROPERTIES
  OUTPUT_NAME fftrig EXPORT_NAME c SOVERSION 1)
target_compile_definitions(fftrig-c PRIVATE FFTRIG_VERSION="${PROJECT_VERSION}")
target_include_directories(fftrig-c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>)
get_property(parts GLOBAL PROPERTY FFTRIG_PARTS)
list(REMOVE_ITEM parts fftrig-sycl fftrig-tune)
target_link_libraries(fftrig-c PRIVATE fftrig-inner ${parts})
fftrig_export_only(fftrig-c exports.map)

if(FFTRIG_BUILD_TESTS AND FFTRIG_BUILD_HARNESS)
  add_subdirectory(tests)
endif()
