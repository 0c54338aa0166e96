#pragma once

#include "app/command_line.h"

// Each adds its commands, whose options are its own.
namespace mien {

void addViewer(Syntax program);
void addAnalyze(Syntax program);
void addEnroll(Syntax program);
void addCompare(Syntax program);
void addAlbums(Syntax program);
void addVisits(Syntax program);
void addWatch(Syntax program);
void addBlur(Syntax program);
void addGallery(Syntax program);
void addCameras(Syntax program);
void addBench(Syntax program);

} // namespace mien
