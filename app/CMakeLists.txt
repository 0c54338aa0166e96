find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(mien ${sources})
set_target_properties(mien PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(mien PRIVATE mien_ui mien_vision CLI11::CLI11 nlohmann_json::nlohmann_json)
if(TARGET mien_translations)
    add_dependencies(mien mien_translations)
endif()
target_precompile_headers(mien PRIVATE <opencv2/core.hpp> <condition_variable> <filesystem> <functional> <list> <map>
    <optional> <set> <span> <thread>)
