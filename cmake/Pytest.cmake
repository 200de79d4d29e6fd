# Adds a pytest file that runs programs of this build. The arguments after it are NAME=VALUE pairs
# for its environment. Python is looked for when the test runs, so the build does not need it.
function(fftrig_add_pytest name file)
  add_test(NAME ${name}
    COMMAND sh -c [[exec "$("$0" pytest)" -B -m pytest -p no:cacheprovider "$1"]]
            ${PROJECT_SOURCE_DIR}/scripts/find-python ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(${name} PROPERTIES LABELS device ENVIRONMENT "FFTRIG_CACHE=off;${ARGN}")
endfunction()
