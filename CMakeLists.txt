cmake_minimum_required(VERSION 3.25)
project(Mien VERSION 0.3.0 DESCRIPTION "Real-time face analysis" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

add_compile_options(-Wall -Wextra -Wpedantic)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 wrongly warns of overlap when a literal is added to a std::string (its bug 105651).
    add_compile_options(-Wno-restrict)
endif()
# Qt's `emit` macro breaks oneTBB's headers.
add_compile_definitions(QT_NO_KEYWORDS)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without this sloppiness, ccache passes over every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros "${CCACHE}")
endif()

# The program finds its weights and pictures here, relative to itself.
set(MIEN_BUILD_DATA_DIR "${PROJECT_BINARY_DIR}/share/mien")

option(MIEN_BUILD_TESTS "Build the tests" ON)
option(MIEN_MODELS_ONLY "Build only the convolution core and the networks, as for cross-compiling their tests" OFF)

add_subdirectory(models)
if(NOT MIEN_MODELS_ONLY)
    # These targets must be visible to every folder that links them, even indirectly.
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets DBus Svg)
    find_package(Qt6Keychain REQUIRED)
    # Only these components: highgui would bring Qt 5 into the process.
    find_package(OpenCV REQUIRED COMPONENTS core imgproc imgcodecs videoio)
    add_subdirectory(resources)
    add_subdirectory(vision)
    add_subdirectory(ui)
    add_subdirectory(app)
    add_subdirectory(packaging)
endif()

if(MIEN_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
