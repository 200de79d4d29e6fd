# libfftrig.so: the whole library behind the C API, with nothing else exported.
add_library(fftrig-c SHARED ../backends/catalogue.cpp)
add_library(fftrig::c ALIAS fftrig-c)
set_target_properties(fftrig-c PROPERTIES
  OUTPUT_NAME fftrig EXPORT_NAME c SOVERSION 1 UNITY_BUILD OFF)
target_include_directories(fftrig-c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>)
get_property(parts GLOBAL PROPERTY FFTRIG_PARTS)
list(REMOVE_ITEM parts fftrig-sycl fftrig-tune)
target_link_libraries(fftrig-c PRIVATE fftrig-inner ${parts})
fftrig_export_only(fftrig-c exports.map)

# A program that mixes C and C++ finds the same functions in fftrig::fftrig.
add_library(fftrig-c-objects OBJECT boundary.cpp devices.cpp execution.cpp plans.cpp)
target_link_libraries(fftrig-c-objects PRIVATE fftrig-inner)
target_compile_definitions(fftrig-c-objects PRIVATE FFTRIG_VERSION="${PROJECT_VERSION}")
foreach(library IN ITEMS fftrig fftrig-c)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:fftrig-c-objects>)
endforeach()

if(FFTRIG_BUILD_TESTS AND FFTRIG_BUILD_HARNESS)
  add_subdirectory(tests)
endif()
