find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(nlohmann_json REQUIRED)

add_library(mien_testing STATIC support/seeded_mobilenet.cpp)
target_link_libraries(mien_testing PUBLIC mien_models Qt6::Test PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(mien_testing PUBLIC
    MIEN_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
    MIEN_WEIGHTS="${MIEN_BUILD_DATA_DIR}/weights")

# Builds the suite in <path>_test.cpp; further arguments are libraries.
function(mien_add_test path)
    cmake_path(GET path FILENAME name)
    add_executable(${name}_test ${path}_test.cpp)
    set_target_properties(${name}_test PROPERTIES AUTOMOC ON)
    target_link_libraries(${name}_test PRIVATE mien_testing ${ARGN})
    add_test(NAME ${path} COMMAND ${name}_test)
    set_tests_properties(${path} PROPERTIES TIMEOUT 600 ENVIRONMENT QT_QPA_PLATFORM=offscreen)
endfunction()

mien_add_test(models/kernels)
mien_add_test(models/loader)
mien_add_test(models/networks)
