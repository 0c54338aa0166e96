#include "vision/recognition/naming.h"

#include "vision/faces/quality.h"

namespace mien {

void nameFaces(std::vector<Face>& faces, const Matcher& matcher, Strictness strictness) {
    for (Face& face : faces) {
        // Unlike a video, a photo brings no better view of a turned face.
        const Flaw flaw = flawForNaming(face);
        const bool mayBeNamed = !face.descriptors.empty() && (flaw == Flaw::None || flaw == Flaw::Turned);
        const Naming naming = mayBeNamed ? matcher.judge(face.descriptors, strictness) : Naming();
        std::tie(face.identity, face.suggestion) = std::tie(naming.identity, naming.suggestion);
    }
    const std::vector<Face> before = faces;
    keepNamesUnique(faces);
    for (std::size_t i = 0; i < faces.size(); ++i)
        if (const std::optional<Identity>& identity = before[i].identity;
            identity && identity->margin - allowance(strictness) + allowance(Strictness::Strict) >= 0)
            faces[i].identity = identity;
}

void keepNamesUnique(std::vector<Face>& faces) {
    std::map<PersonId, std::optional<Identity>*> holders;
    for (Face& face : faces) {
        if (!face.identity)
            continue;
        std::optional<Identity>*& holder = holders[face.identity->person];
        std::optional<Identity>* loser = &face.identity;
        if (!holder || (*holder)->margin < face.identity->margin)
            std::swap(holder, loser);
        if (loser)
            loser->reset();
    }
    for (Face& face : faces)
        if (face.suggestion && holders.contains(face.suggestion->person))
            face.suggestion.reset();
}

Comparison compareFaces(const Descriptors& a, const Descriptors& b, Strictness strictness) {
    std::vector<const RecognitionModel*> shared;
    for (const Descriptor& one : a)
        if (findDescriptor(b, one.model()))
            shared.push_back(&one.model());
    const float distance = distanceBetween(primaryOf(a), primaryOf(b));
    const RecognitionModel& model = bestOf(shared);
    const float margin = Likeness::of(a, model).marginWith(Likeness::of(b, model)) + allowance(strictness);
    return {margin >= 0, distance, margin};
}

} // namespace mien
