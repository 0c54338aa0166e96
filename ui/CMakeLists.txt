# A library of their own, so that ThreadSanitizer can test the services without building the rest.
file(GLOB lower CONFIGURE_DEPENDS common/* services/*)
add_library(mien_services STATIC ${lower})
target_link_libraries(mien_services PUBLIC mien_vision Qt6::Widgets PRIVATE Qt6::DBus Qt6::Svg Qt6Keychain::Qt6Keychain)
target_compile_definitions(mien_services PUBLIC MIEN_VERSION="${PROJECT_VERSION}")
target_precompile_headers(mien_services PRIVATE <opencv2/core.hpp> <QApplication> <QDialog> <QListView>
    <condition_variable> <deque> <filesystem> <list> <set> <span> <thread>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
list(REMOVE_ITEM sources ${lower})
add_library(mien_ui STATIC ${sources})
target_link_libraries(mien_ui PUBLIC mien_services PRIVATE Qt6::Svg)
target_precompile_headers(mien_ui PRIVATE $<TARGET_PROPERTY:mien_services,PRECOMPILE_HEADERS>)
# The moc of Qt 6.4 can't parse <concepts> unless another standard header has come first.
set_target_properties(mien_services mien_ui PROPERTIES AUTOMOC ON AUTOMOC_MOC_OPTIONS "--include;cstddef")
file(GLOB icons CONFIGURE_DEPENDS ../resources/icons/*.svg ../resources/covers/*.svg)
qt_add_resources(mien_ui icons PREFIX / BASE ../resources FILES ../resources/mien.png ${icons})
file(GLOB pages CONFIGURE_DEPENDS ../docs/*.md ../docs/*.jpg)
qt_add_resources(mien_ui manual PREFIX / BASE .. FILES ${pages})
