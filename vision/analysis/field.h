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
    const char* phrase;                    ///< for the window, with %1 for the whole number or the likeliest class
    int places = 4;                        ///< decimals in the JSON and the CSV
    std::vector<std::string> classes = {}; ///< none for a number
    float leastToSay = 0;                  ///< the probability below which the window leaves out the phrase
    std::optional<Chart> chart = {};

    /// How many values `read` gives.
    std::size_t width() const { return std::max<std::size_t>(classes.size(), 1); }
};

using Fields = std::vector<Field>;

} // namespace mien
