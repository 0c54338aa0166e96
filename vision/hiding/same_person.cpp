#include "vision/hiding/same_person.h"

#include "vision/detection/face_detector.h"
#include "vision/faces/quality.h"
#include "vision/media/video/frame_reader.h"
#include "vision/recognition/naming.h"

namespace mien {

std::set<int> PersonChoice::tracksIn(const CoverPlan& plan, const std::map<int, Descriptors>& faces) const {
    std::set<int> found;
    for (const auto& [number, track] : plan.tracks) {
        if (track.isVisible == isVisible)
            continue;
        const float margin =
            faces.contains(number) ? compareFaces(face, faces.at(number), Strictness::Balanced).margin : -INFINITY;
        if (isVisible ? margin >= certainMargin : margin >= nearMiss || (!name.empty() && name == track.name))
            found.insert(number);
    }
    return found;
}

std::map<int, Descriptors> describeTracks(const Analyzer& analyzer, const CoverPlan& plan,
                                          const std::filesystem::path& file, const Progress& progress) {
    const FaceDetector& detector = analyzer.detector({}, Medium::Photo);
    FrameReader reader(file);
    std::map<int, Descriptors> faces;
    for (double done = 0; const auto& [number, track] : plan.tracks) {
        progress.throwIfCancelled();
        progress.report(done++ / static_cast<double>(plan.tracks.size()));
        if (track.kind != CoverTrack::Kind::Face)
            continue;
        const PathKey key = track.portrait();
        const Picture picture(reader.at(key.seconds).pixels);
        for (const Detection& found : detector.confirm(picture, std::array{FaceDetector::Expected{key.box, true}})) {
            if (found.score < detector.scores().face || intersectionOverUnion(found.box, key.box) < 0.5F)
                continue;
            Face face;
            face.detection = found;
            analyzer.analyseFace(picture, face, {Analysis::Recognition});
            if (isFitForNaming(face))
                faces[number] = face.descriptors;
            break;
        }
    }
    return faces;
}

} // namespace mien
