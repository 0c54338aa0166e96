find_package(hwy CONFIG REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_path(UTF8PROC_HEADERS utf8proc.h REQUIRED)

include(fetch_weights.cmake)
fetch_weights("${MIEN_BUILD_DATA_DIR}/weights")
add_pack("${MIEN_BUILD_DATA_DIR}/weights/pack")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(mien_models STATIC ${sources})
add_dependencies(mien_models mien_pack)
target_include_directories(mien_models PUBLIC "${PROJECT_SOURCE_DIR}")
target_include_directories(mien_models SYSTEM PUBLIC "${UTF8PROC_HEADERS}")
target_link_libraries(mien_models PRIVATE hwy::hwy nlohmann_json::nlohmann_json PUBLIC "${UTF8PROC_LIBRARY}")

# Register blocks are arrays of vectors, which SVE's sizeless types can't form. Those CPUs run the NEON kernels.
add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# Otherwise GCC keeps each integer sum twice, as two vector types, and copies them in every step: a third slower.
set_source_files_properties(core/kernels.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-coalesce-vars>")

# Sanitizers make the kernels tens of times slower, so only the suites that test them get them instrumented.
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize")
    set_property(SOURCE core/kernels.cpp APPEND PROPERTY
        COMPILE_OPTIONS "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,mien_models>:-fno-sanitize=all;-O2>")
    add_library(mien_sanitized_kernels OBJECT core/kernels.cpp)
    target_include_directories(mien_sanitized_kernels PRIVATE "${PROJECT_SOURCE_DIR}")
    target_link_libraries(mien_sanitized_kernels PUBLIC hwy::hwy)
endif()
