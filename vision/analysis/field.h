#pragma once

#include "vision/analysis/analyses.h"
#include "vision/faces/face.h"

namespace mien {

/// One result of an analysis. It is declared once, and the JSON, the CSV, the labels, the panel and the charts read it.
/// Text for the window is English that is marked as `translatable`.
struct Field {
    enum class Kind {
        Number, ///< written as KEY
        Choice, ///< the likeliest class as KEY, and KEY_probability
        Shares, ///< the likeliest class as KEY, and every class's probability: KEYs in JSON, KEY_CLASS in CSV
        Scores, ///< an independent number for each class: an object KEY in JSON, and a column CLASS in CSV
    };
    struct Chart {
        const char* title;
        float least = 0;
        float most = 1;
    };

    Analysis analysis;
    std::string key;
    Kind kind;
    /// The number, or each class's probability. Empty if the face lacks it.
    std::vector<float> (*read)(const Face& face);
    const char* phrase = nullptr; ///< for the window, with %1 for the likeliest class, a number, or with %2 a range
    int places = 4;               ///< decimals in the JSON and the CSV
    std::vector<std::string> classes = {}; ///< none for a number
    float leastToSay = 0;                  ///< the probability below which the window leaves out the phrase
    std::optional<Chart> chart = {};
    /// For a number: the whole numbers between which the truth usually lies. The window shows only those.
    std::pair<int, int> (*range)(float estimate) = nullptr;

    /// How many values `read` gives.
    std::size_t width() const { return std::max<std::size_t>(classes.size(), 1); }
    bool isSureOf(std::span<const float> chances) const {
        return !chances.empty() && chances[likeliest(chances)] >= leastToSay;
    }
    bool reportsLikeliest() const { return kind == Kind::Choice || kind == Kind::Shares; }
    bool reportsEveryClass() const { return kind == Kind::Shares || kind == Kind::Scores; }
};

using Fields = std::vector<Field>;

inline Fields without(Fields fields, Analysis analysis) {
    std::erase_if(fields, [=](const Field& field) { return field.analysis == analysis; });
    return fields;
}

} // namespace mien
