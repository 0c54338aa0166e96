#pragma once

#include "tests/support/scenes.h"
#include "vision/library/photo_index.h"

#include <random>

namespace mien::test {

/// A made-up view of a made-up person. At a `spread` of 1, two views are about as alike as two photos of one face.
inline Descriptors viewOf(unsigned person, unsigned view, float spread = 1) {
    static const Descriptors typical = [] {
        Descriptors mean = enrolmentOf(Who::Collins).samples.at(0).descriptors;
        approach(mean, enrolmentOf(Who::Hopper).samples.at(0).descriptors, 0.5F);
        return mean;
    }();
    cv::RNG own(std::mt19937_64{person}());
    cv::RNG moment(std::mt19937_64(std::uint64_t{view + 1} << 32 | person)());
    Descriptors descriptors;
    for (const Descriptor& base : typical) {
        // The ResNet's descriptors share most of their length, and MobileFaceNet's none.
        const bool sharesBase = &base == &primaryOf(typical);
        const double step = (sharesBase ? 0.4 : 1) / std::sqrt(base.values().size());
        std::vector<float> values = base.values();
        for (float& value : values)
            value = static_cast<float>((sharesBase ? value : 0) + own.gaussian(step) +
                                       moment.gaussian(0.6 * spread * step));
        descriptors.emplace_back(base.model(), std::move(values));
    }
    return descriptors;
}

/// A photo of those faces that is like no other with another number.
inline IndexedPhoto madeUpPhoto(unsigned number, const std::vector<Descriptors>& faces,
                                Clarity clarity = Clarity::Good) {
    IndexedPhoto made{{{cv::format("%06u.jpg", number)}, {640, 480}}, {}};
    cv::RNG random(std::mt19937_64{number}());
    const int brightness = random.uniform(40, 150);
    for (unsigned char& level : made.photo.fingerprint)
        level = brightness + random.uniform(0, 60);
    for (const Descriptors& face : faces)
        made.faces.push_back(
            {.detection = {{10, 10, 90, 90}}, .clarity = clarity, .numbers = AlbumFace::numbersOf(face)});
    return made;
}

/// Number `shot` of some photos that differ in size and angle.
inline std::filesystem::path writeShot(const std::filesystem::path& folder, const std::vector<Who>& people, int shot) {
    std::vector<Placed> placed;
    std::string name;
    for (const Who who : people) {
        placed.push_back(
            {who, cv::Point2f(170 + 290 * static_cast<float>(placed.size()), 200), 0.6 + 0.04 * shot, 5.0 * shot - 8});
        name += nameOf(who);
    }
    std::filesystem::create_directories(folder);
    std::filesystem::path file = writePhoto(folder / (name + std::to_string(shot) + ".jpg"), scene(placed));
    // An album is in the order of its photos' times, which must not depend on how quickly they were written.
    last_write_time(file,
                    std::chrono::file_clock::from_sys(std::chrono::sys_seconds(std::chrono::days(18'000 + shot))));
    return file;
}

/// Collins is in four photos and Hopper in three, one of which they share.
inline std::filesystem::path writeAlbum(const std::filesystem::path& folder) {
    for (const int shot : {1, 2, 3})
        writeShot(folder, {Who::Collins}, shot);
    for (const int shot : {1, 2})
        writeShot(folder / "later", {Who::Hopper}, shot);
    writeShot(folder, {Who::Collins, Who::Hopper}, 4);
    return folder;
}

} // namespace mien::test
