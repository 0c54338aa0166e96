find_package(TBB 2021 REQUIRED)
find_package(SQLite3 3.36 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET libavformat libavcodec libavfilter libavutil libswresample libswscale)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl>=7.84)
pkg_check_modules(MQTT REQUIRED IMPORTED_TARGET libmosquitto>=2.0)
pkg_check_modules(SOUND REQUIRED IMPORTED_TARGET libpulse-simple)
pkg_check_modules(PHOTOS REQUIRED IMPORTED_TARGET exiv2 lcms2 libexif libjpeg libjxl libpng libraw_r libtiff-4
    libturbojpeg libwebpdemux libwebp)

add_library(mien_opencv_io MODULE media/opencv_plugin.cpp)
set_target_properties(mien_opencv_io PROPERTIES
    PREFIX "" OUTPUT_NAME opencv-io LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/mien")
target_include_directories(mien_opencv_io PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(mien_opencv_io PRIVATE opencv_imgcodecs opencv_videoio)
# It calls nothing in libc, but lintian rejects a library that doesn't name it.
target_link_options(mien_opencv_io PRIVATE LINKER:--push-state,--no-as-needed,-lc,--pop-state)

pkg_check_modules(PIPEWIRE REQUIRED IMPORTED_TARGET libpipewire-0.3>=0.3.62)
file(GLOB pipewire_sources CONFIGURE_DEPENDS media/pipewire_plugin/*.cpp)
add_library(mien_pipewire MODULE ${pipewire_sources})
set_target_properties(mien_pipewire PROPERTIES
    PREFIX "" OUTPUT_NAME pipewire LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/mien")
target_include_directories(mien_pipewire PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(mien_pipewire PRIVATE PkgConfig::PIPEWIRE)
# PipeWire's macros use C's compound literals.
target_compile_options(mien_pipewire PRIVATE -Wno-pedantic)

# On Debian 12, ./run unpacks a newer libheif here than the system has. It then goes wherever the program goes.
file(GLOB own_heif CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/build/libheif/usr/lib/*/libheif.so.1.*")
if(own_heif AND NOT DEFINED ENV{CONDA_PREFIX})
    cmake_path(GET own_heif PARENT_PATH heif_folder)
    file(GLOB decoders "${heif_folder}/libheif/plugins/*.so")
    file(COPY ${decoders} DESTINATION "${PROJECT_BINARY_DIR}/lib/mien/heif")
    configure_file("${own_heif}" "${PROJECT_BINARY_DIR}/lib/mien/libheif.so.1" COPYONLY)
    add_library(heif SHARED IMPORTED GLOBAL)
    set_target_properties(heif PROPERTIES IMPORTED_LOCATION "${PROJECT_BINARY_DIR}/lib/mien/libheif.so.1"
        IMPORTED_SONAME libheif.so.1 INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/build/libheif/usr/include")
    install(FILES "${PROJECT_BINARY_DIR}/lib/mien/libheif.so.1" DESTINATION lib/mien)
    install(FILES ${decoders} DESTINATION lib/mien/heif)
    install(FILES "${PROJECT_SOURCE_DIR}/build/libheif/usr/share/doc/libheif1/copyright" RENAME libheif1.copyright
        DESTINATION share/doc/mien/third-party)
else()
    pkg_check_modules(HEIF REQUIRED IMPORTED_TARGET libheif)
    add_library(heif ALIAS PkgConfig::HEIF)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/media/opencv_plugin.cpp" ${pipewire_sources})
add_library(mien_vision STATIC ${sources})
add_dependencies(mien_vision mien_opencv_io mien_pipewire)
target_link_libraries(mien_vision
    PUBLIC mien_models opencv_core opencv_imgproc $<TARGET_NAME_IF_EXISTS:opencv_geometry> TBB::tbb
    PRIVATE ${CMAKE_DL_LIBS} SQLite::SQLite3 nlohmann_json::nlohmann_json PkgConfig::FFMPEG PkgConfig::CURL
        PkgConfig::MQTT PkgConfig::PHOTOS PkgConfig::SOUND heif)
target_precompile_headers(mien_vision PRIVATE <opencv2/core.hpp> <opencv2/imgproc.hpp> <condition_variable> <filesystem> <fstream>
    <functional> <list> <map> <optional> <set> <span> <thread>)
# oneTBB's flow graph casts each task after destroying it, which UBSan's check of virtual tables reports.
set_source_files_properties(pipeline/pipeline.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr SKIP_PRECOMPILE_HEADERS ON)
