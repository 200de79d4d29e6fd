set(library_dir ${PROJECT_SOURCE_DIR}/lib)

fftrig_add_catch_test(fftrig-cache-tests
  SOURCES aot_and_overrides_test.cpp default_cache_test.cpp disk_cache_test.cpp
    files_test.cpp threads_test.cpp
  LIBRARIES fftrig::fftrig fftrig-inner Threads::Threads
  MAY_SKIP side-by-side)
target_compile_definitions(fftrig-cache-tests
  PRIVATE FFTRIG_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

include(CheckLinkerFlag)
check_linker_flag(CXX -fsanitize=thread FFTRIG_HAS_THREAD_SANITIZER)
find_program(FFTRIG_SETARCH setarch)
# It cannot share a program with AddressSanitizer.
if(FFTRIG_HAS_THREAD_SANITIZER AND FFTRIG_SETARCH AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize=address")
  # Only the sources with state that threads share are built again. The linker prefers them to the
  # library's own.
  set(shared_state
    cache/aot_cache.cpp cache/disk_cache.cpp cache/jit_cache_all.cpp cache/layered_cache.cpp
    cache/override_store.cpp files/environment_tuning.cpp files/recording.cpp offline/warming.cpp
    runtime/executable.cpp runtime/living_parts.cpp runtime/modules.cpp runtime/work_areas.cpp)
  list(TRANSFORM shared_state PREPEND ${library_dir}/)
  set_source_files_properties(${shared_state} DIRECTORY ${library_dir}
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  add_executable(fftrig-thread-sanitizer-tests threads_test.cpp ${shared_state})
  target_compile_options(fftrig-thread-sanitizer-tests PRIVATE -O0 -g1 -fsanitize=thread)
  target_link_options(fftrig-thread-sanitizer-tests PRIVATE -fsanitize=thread)
  target_link_libraries(fftrig-thread-sanitizer-tests PRIVATE fftrig_catch fftrig::fftrig fftrig-inner)
  set_target_properties(fftrig-thread-sanitizer-tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  # Older sanitizers cannot cope with the address randomisation of newer kernels. A container may
  # refuse to turn it off.
  add_test(NAME fftrig-thread-sanitizer-tests
    COMMAND sh -c [["$0" -R true && exec "$0" -R "$1"; exec "$1"]]
            ${FFTRIG_SETARCH} $<TARGET_FILE:fftrig-thread-sanitizer-tests>)
endif()
