foreach(file IN ITEMS centres.json centres-mobilefacenet.json centres-mobilefacenet-wide.json demo/collins.jpg
        demo/tanguy.jpg demo/CREDITS.md)
    configure_file(${file} "${MIEN_BUILD_DATA_DIR}/${file}" COPYONLY)
endforeach()

file(GLOB translations CONFIGURE_DEPENDS translations/*.ts)
if(translations)
    find_package(Qt6 REQUIRED COMPONENTS LinguistTools)
    set_source_files_properties(${translations} PROPERTIES OUTPUT_LOCATION "${MIEN_BUILD_DATA_DIR}/translations")
    qt6_add_translation(catalogues ${translations})
    add_custom_target(mien_translations ALL DEPENDS ${catalogues})
endif()
