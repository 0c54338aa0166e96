find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(nlohmann_json REQUIRED)

add_library(mien_testing STATIC support/seeded_mobilenet.cpp)
target_link_libraries(mien_testing PUBLIC mien_models Qt6::Test PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(mien_testing PUBLIC
    MIEN_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
    MIEN_TEACHABLE_MACHINE="${PROJECT_SOURCE_DIR}/../shared/weights/teachable-machine/model.json"
    MIEN_WEIGHTS="${MIEN_BUILD_DATA_DIR}/weights")

# One precompiled header serves the suites of vision/ and app/.
set(common_headers <QTemporaryDir> <QTest> <filesystem> <fstream> <random> <set> <span> <thread>)
if(NOT MIEN_MODELS_ONLY)
    list(APPEND common_headers <opencv2/core.hpp> <condition_variable> <list>)
    target_link_libraries(mien_testing PUBLIC opencv_core)
endif()
target_precompile_headers(mien_testing PRIVATE ${common_headers})
target_compile_options(mien_testing PRIVATE -O1)

# Builds the suite in <path>_test.cpp; further arguments are libraries.
function(mien_add_test path)
    cmake_path(GET path FILENAME name)
    add_executable(${name}_test ${path}_test.cpp)
    set_target_properties(${name}_test PROPERTIES AUTOMOC ON UNITY_BUILD OFF)
    target_link_libraries(${name}_test PRIVATE mien_testing ${ARGN})
    # -O1 compiles sooner. The precompiled header serves only the level that it was made at.
    if(NOT path MATCHES "^models/")
        target_compile_options(${name}_test PRIVATE -O1)
        if(NOT ARGN MATCHES "mien_ui|mien_services|Qt6::Gui")
            target_precompile_headers(${name}_test REUSE_FROM mien_testing)
        endif()
    endif()
    add_test(NAME ${path} COMMAND ${name}_test)
    set_tests_properties(${path} PROPERTIES
        TIMEOUT 600
        ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QT_QPA_PLATFORMTHEME=;DBUS_SESSION_BUS_ADDRESS=;PIPEWIRE_REMOTE=${CMAKE_CURRENT_BINARY_DIR}/no-daemon")
endfunction()

foreach(suite IN ITEMS kernels liveness_net loader mesh_nets networks pack)
    mien_add_test(models/${suite} nlohmann_json::nlohmann_json $<TARGET_NAME_IF_EXISTS:mien_sanitized_kernels>)
endforeach()
mien_add_test(models/classifier nlohmann_json::nlohmann_json)
# CTest shows nothing of a suite that passes, so the optional networks' golden checks are also tests of their own.
foreach(network IN ITEMS heads-n liveness liveness-far mesh mobilefacenet-wide movements yunet teachable-machine)
    add_test(NAME golden/${network} COMMAND networks_test eachMatchesItsGoldenOutputsOnEveryTarget:${network})
    set_tests_properties(golden/${network} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIP   :" TIMEOUT 600)
endforeach()
if(MIEN_MODELS_ONLY)
    return()
endif()

add_library(mien_scenes STATIC support/loopback.cpp support/scenes.cpp support/services.cpp support/stream_server.cpp)
target_link_libraries(mien_scenes PUBLIC mien_testing mien_vision opencv_imgcodecs)

# An object library, so that its open and ioctl always replace the C library's.
add_library(mien_fake_camera OBJECT support/camera_formats.cpp support/fake_camera.cpp)
target_link_libraries(mien_fake_camera PUBLIC mien_vision opencv_imgcodecs ${CMAKE_DL_LIBS})

foreach(suite IN ITEMS albums blur copies covers decisions detector diagnostics enrolment erasure events eyes firmware framing gallery
        grouping heads home_assistant liveness markers matcher mesh migration panoramas photos pipeline plans playback recipients recognition_change replacing
        retention searching session streams table tags thinning tracker trails transfer videos visit_records visits web)
    mien_add_test(vision/${suite} mien_scenes)
endforeach()
mien_add_test(vision/addresses mien_scenes)
mien_add_test(vision/colour mien_scenes Qt6::Gui)
mien_add_test(vision/cameras mien_scenes mien_fake_camera)
foreach(suite IN ITEMS calls camera_setup editor folders history overlay people questions quitting resting studio timeline translation viewer watching window)
    mien_add_test(ui/${suite} mien_scenes mien_fake_camera mien_ui)
endforeach()
mien_add_test(ui/services mien_scenes mien_services)
mien_add_test(ui/desktop mien_ui Qt6::DBus)
target_compile_definitions(desktop_test PRIVATE MIEN_DESKTOP_ENTRY="${PROJECT_SOURCE_DIR}/packaging/mien.desktop")
target_compile_definitions(translation_test PRIVATE MIEN_TRANSLATE="${PROJECT_SOURCE_DIR}/scripts/translate.sh")
mien_add_test(app/pipewire mien_scenes mien_fake_camera)
foreach(suite IN ITEMS blur_command commands live_commands saved_cameras service watch)
    mien_add_test(app/${suite} mien_scenes)
endforeach()

add_library(fault_shim MODULE faults/fault_shim.cpp)
target_link_libraries(fault_shim PRIVATE ${CMAKE_DL_LIBS})
# A sanitizer's run time refuses to start behind a preloaded library.
if(NOT CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize")
    add_test(NAME app/faults COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/faults/faults.py" --faults 52 --parallel 1
        --mien $<TARGET_FILE:mien> --shim $<TARGET_FILE:fault_shim>)
    set_tests_properties(app/faults PROPERTIES TIMEOUT 600 COST 60 ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)
endif()

add_test(NAME scripts/layers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/scripts/layers_test.py")

# The long ones first, so that none runs alone at the end.
set_tests_properties(app/commands ui/people ui/watching ui/window vision/streams vision/web PROPERTIES COST 60)

# Labels the suites, and makes a target <label>_suites that builds them.
function(mien_group_tests label)
    set_property(TEST ${ARGN} APPEND PROPERTY LABELS ${label})
    list(TRANSFORM ARGN REPLACE ".*/(.*)" "\\1_test" OUTPUT_VARIABLE programs)
    add_custom_target(${label}_suites DEPENDS ${programs})
endfunction()
mien_group_tests(memory models/kernels models/liveness_net models/loader models/mesh_nets models/networks models/pack vision/addresses vision/events vision/gallery
    vision/markers vision/migration vision/photos vision/pipeline vision/recipients vision/session vision/tags vision/thinning vision/transfer)
# ThreadSanitizer can't see how a TBB that was built without it synchronises.
mien_group_tests(thread ui/services vision/events vision/gallery vision/migration vision/session)

# Compiled here so that they keep compiling; fuzz/run.sh builds them with libFuzzer.
add_library(mien_fuzz_targets OBJECT fuzz/gallery_json.cpp fuzz/manifest.cpp fuzz/photo_format.cpp fuzz/stream_address.cpp
    fuzz/xmp.cpp)
set_target_properties(mien_fuzz_targets PROPERTIES UNITY_BUILD OFF)
target_link_libraries(mien_fuzz_targets PRIVATE mien_vision)

foreach(benchmark IN ITEMS album attendance gallery hiding history live scaling soak)
    add_executable(${benchmark}_bench bench/${benchmark}.cpp)
    target_link_libraries(${benchmark}_bench PRIVATE mien_scenes)
endforeach()
target_link_libraries(live_bench PRIVATE mien_ui mien_fake_camera)
target_link_libraries(history_bench PRIVATE mien_ui mien_fake_camera)
target_link_libraries(album_bench PRIVATE mien_ui)
target_link_libraries(attendance_bench PRIVATE mien_ui)
foreach(user IN ITEMS blur_command_test commands_test live_commands_test pipewire_test saved_cameras_test service_test watch_test soak_bench)
    target_compile_definitions(${user} PRIVATE MIEN_PROGRAM="$<TARGET_FILE:mien>")
    add_dependencies(${user} mien)
endforeach()
foreach(evaluation IN ITEMS anonymity naming precision)
    add_executable(${evaluation}_eval eval/${evaluation}.cpp)
    target_link_libraries(${evaluation}_eval PRIVATE mien_vision opencv_imgcodecs)
endforeach()

# With one core TBB has no worker threads, which the graph must survive.
find_program(TASKSET taskset)
if(TASKSET)
    add_test(NAME vision/pipeline-on-one-core
        COMMAND sh -c "exec \"$0\" -c \"$(\"$0\" -pc $$ | grep -o '[0-9]*$')\" \"$1\"" "${TASKSET}" $<TARGET_FILE:pipeline_test>)
    set_tests_properties(vision/pipeline-on-one-core PROPERTIES TIMEOUT 600)
endif()
