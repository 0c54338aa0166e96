#pragma once

#include "vision/hiding/dissolves.h"

#include <deque>

namespace mien {

/// Makes a file's plan from the results of its frames. Beyond the plan, it holds only the last few seconds.
class PlanBuilder {
public:
    explicit PlanBuilder(std::set<PersonId> keptPeople) : keptPeople_(std::move(keptPeople)) {}
    PlanBuilder(const PlanBuilder&) = delete;
    PlanBuilder& operator=(const PlanBuilder&) = delete;

    /// A frame whose analysis failed, or that wasn't searched for hiding, is hidden whole.
    void add(const FrameResult& result);
    CoverPlan finish();

    /// After `finish`: the best view of each track that was seen well, if the frames had descriptors.
    const std::map<int, Descriptors>& faces() const { return faces_; }

private:
    struct Record {
        Ownership ownership;
        std::int64_t firstFrame;
        CoverPath opening = {}; ///< the first keys, held until the path is extended backwards
        std::optional<PathSteadier> steadier = {};
        CoverPath unmatched = {};    ///< the keys since the face was last seen or matched
        std::size_t withinReach = 0; ///< how many of `unmatched` are within reach
        double reach = 0;
        float confidence = 0;
        bool hasShownFace = false;
        int sightings = 0;
        int stillHeld = 0; ///< frames with a template match but no detection
        cv::Point2f firstVelocity = {};
        std::optional<Glimpse> lastSeenIn = {};
        cv::Rect2f lastSeenAt = {};

        void add(const PathKey& key) { steadier ? steadier->add(key) : opening.push_back(key); }
    };

    void addFailure(const Frame& frame);
    void extend(Record& record, const Trails::Step& step, bool recognises);
    void extendBackwards(Record& record) const;
    void close(Record& record);
    void addPart(Ownership::Part part, std::optional<int>& unknownPart);

    std::set<PersonId> keptPeople_;
    CoverPlan plan_;
    Trails trails_;
    std::deque<Trails::Update> recent_; ///< their steps' `face` pointers dangle
    std::map<int, Record> records_;
    std::vector<Ownership::Part> parts_;
    std::multimap<int, int> partsOfTracks_;
    Dissolves dissolves_;
    std::map<int, Descriptors> faces_;
    CoverTrack failures_{CoverTrack::Kind::Failed};
};

} // namespace mien
