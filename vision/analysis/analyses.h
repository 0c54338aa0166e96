#pragma once

#include <initializer_list>

namespace mien {

/// What can be computed for a detected face. Every analysis needs the landmarks, and so implies them.
enum class Analysis { Landmarks, Recognition, AgeGender, Expression, Eyes, Mesh, Liveness, Count };

class Analyses {
public:
    constexpr Analyses() = default;
    constexpr Analyses(std::initializer_list<Analysis> members) {
        for (const Analysis member : members)
            set(member);
    }
    static constexpr Analyses all() {
        Analyses every;
        every.bits_ = bitOf(Analysis::Count) - 1;
        return every;
    }
    /// All that describe a face. Whether it is a print matters only where visits are logged.
    static constexpr Analyses forStudy() { return all().set(Analysis::Liveness, false); }
    /// The eyes and the mesh each cost two more networks on every frame, so they must be asked for.
    static constexpr Analyses usual() { return forStudy().set(Analysis::Eyes, false).set(Analysis::Mesh, false); }

    constexpr bool empty() const { return bits_ == 0; }
    constexpr bool has(Analysis analysis) const { return (bits_ & bitOf(analysis)) != 0; }
    /// The mesh measures the eyes better than the iris network does, and then does that in its place.
    constexpr bool runs(Analysis analysis) const {
        return has(analysis) && !(analysis == Analysis::Eyes && has(Analysis::Mesh));
    }
    constexpr Analyses& set(Analysis analysis, bool on = true) {
        bits_ = on ? bits_ | bitOf(analysis) : bits_ & ~bitOf(analysis);
        return *this;
    }

    constexpr void add(Analyses others) { bits_ |= others.bits_; }
    bool operator==(const Analyses&) const = default;

private:
    static constexpr unsigned bitOf(Analysis analysis) { return 1U << static_cast<unsigned>(analysis); }

    unsigned bits_ = 0;
};

} // namespace mien
