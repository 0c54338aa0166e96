#pragma once

#include "tests/support/program.h"
#include "tests/support/scenes.h"

namespace mien::test {

/// Runs the real program beside a few photos and a clip.
class SampleUser : protected ProgramUser {
protected:
    std::filesystem::path collins_ = writePhoto(files_ / "[a,b] collins.jpg", portrait(Who::Collins));
    std::filesystem::path hopper_ = writePhoto(files_ / "hopper.jpg", portrait(Who::Hopper));
    std::filesystem::path pair_ = writePhoto(files_ / "pair.png", scene(sideBySide(0)));
    std::filesystem::path clip_ = writeVideo(files_ / "clip.mp4", sideBySide, 45);
};

} // namespace mien::test
