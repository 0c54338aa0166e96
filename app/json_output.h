#pragma once

#include "vision/library/groups.h"
#include "vision/media/cameras/camera_devices.h"
#include "vision/pipeline/analyse.h"
#include "vision/recognition/naming.h"

// Every JSON form that the program prints, each as one line. docs/command-line.md describes them.
namespace mien {

struct Kernels;
struct Timing;

struct FaceFields {
    const Fields& declared;
    bool withDescriptor;
    bool withLiveness = false;
};

std::string frameJson(const std::string& source, const FrameResult& result, const FaceFields& fields);
std::string photoJson(const PhotoResult& photo, const FaceFields& fields);
std::string errorJson(const std::string& source, const Error& error);
std::string peopleJson(const std::vector<Person>& people);
std::string groupsJson(const Album& album, const std::vector<FaceGroup>& groups);
std::string comparisonJson(const Comparison& comparison);
std::string camerasJson(const std::vector<CameraDevice>& cameras);
std::string timingsJson(const Kernels& kernels, const std::vector<Timing>& timings);

} // namespace mien
