foreach(file IN ITEMS centres.json demo/collins.jpg demo/hopper.jpg demo/CREDITS.md)
    configure_file(${file} "${MIEN_BUILD_DATA_DIR}/${file}" COPYONLY)
endforeach()
