#pragma once

#include "vision/analysis/analyses.h"
#include "vision/analysis/framing.h"
#include "vision/detection/face_detector.h"
#include "vision/recognition/matcher.h"

namespace mien {

class Analyzer;

/// What the user asks for.
struct AnalysisSettings {
    Analyses analyses = Analyses::usual();
    std::string detector = {}; ///< see `Analyzer::detector`
    int minFace = 0;           ///< in the input's pixels; 0 chooses by the input's size
    bool everyFrame = false;   ///< video: the whole search and every analysis on every frame
    /// Video: a known face is described plain and mirrored in turns, which gives its track the same mean for half the
    /// work. Set this if single frames' descriptors are used.
    bool describesBothSides = false;
    bool describesEveryFrame = false; ///< video: recognition on every frame, even if it isn't among `analyses`
    bool forHiding = false;           ///< a fuller search, for smaller, turned and less certain faces
    bool reachesBack = false;         ///< hiding a file: a face that is found late is still hidden from its first frame
    bool isHeld = false;              ///< hiding live: frames wait a moment, so not each one needs a search
    std::shared_ptr<const Matcher> matcher = {}; ///< null names nobody
    Strictness strictness = Strictness::Balanced;
    /// Judges the expressions in place of the analyzer that does the rest, so that a classifier can be changed while a
    /// source plays.
    std::shared_ptr<const Analyzer> classifying = {};
    /// Of a live source. Its zones limit the search, but never for hiding.
    Framing framing = {};

    bool recognises() const { return describesEveryFrame || analyses.has(Analysis::Recognition); }
    /// Keeps only the choices for the search, and asks only for descriptors.
    AnalysisSettings forDescribing() const { return {{Analysis::Recognition}, detector, minFace}; }
    const Analyzer& analyzerFor(Analysis analysis, const Analyzer& usual) const {
        return classifying && analysis == Analysis::Expression ? *classifying : usual;
    }
    bool operator==(const AnalysisSettings&) const = default;
};

enum class Medium { Photo, Video };

/// What the settings mean for one picture. The search and the tracking read only this.
struct SearchPolicy {
    SearchPolicy(const AnalysisSettings& settings, const Analyzer& analyzer, cv::Size picture, Medium medium);

    const FaceDetector* detector;
    int minFace;
    Sensitivity sensitivity;
    double sweepSeconds; ///< the time to search the whole picture once; 0 for every frame
    double occasionalSweepSeconds;
    bool
        sweepsAtOnce; ///< one frame gets the whole sweep and the next ones none, since each search also looks for heads
    bool skipsUnchanged; ///< skips unchanged regions and faces; never when hiding, where a miss costs too much
    Analyses analyses;
    Analyses dueEveryFrame;
    bool alternatesSides;
    double slackSeconds; ///< how long `dueEveryFrame` analyses may pause while a face looks the same
    const Analyzer* classifying;
    Framing searched; ///< faces outside its zones are left alone
};

} // namespace mien
