find_package(hwy CONFIG REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

include(fetch_weights.cmake)
fetch_weights("${MIEN_BUILD_DATA_DIR}/weights")

add_library(mien_models STATIC
    benchmark.cpp
    networks.cpp
    core/aligned_floats.cpp
    core/convolution.cpp
    core/depthwise_convolution.cpp
    core/filter.cpp
    core/kernels.cpp
    core/layer.cpp
    core/packed_matrices.cpp
    core/winograd_convolution.cpp
    core/workspace.cpp
    nets/age_gender_net.cpp
    nets/common.cpp
    nets/dense_net.cpp
    nets/embedding_net.cpp
    nets/mobilenet_v2.cpp
    nets/mtcnn.cpp
    tfjs/labels.cpp
    tfjs/weights.cpp)
target_include_directories(mien_models PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(mien_models PRIVATE hwy::hwy nlohmann_json::nlohmann_json)
# Register blocks are arrays of vectors, which SVE's sizeless types can't form. Those CPUs run the NEON kernels.
target_compile_definitions(mien_models PRIVATE "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Otherwise GCC keeps each integer sum twice, as two vector types, and spills them: a third slower.
    set_source_files_properties(core/kernels.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-coalesce-vars)
endif()
