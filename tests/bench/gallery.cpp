// Opening and matching a gallery of 100,000 samples of 10,000 people.
#include "tests/bench/measure.h"
#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/gallery/gallery_watcher.h"

#include <malloc.h>

int main() {
    using namespace mien;
    using namespace mien::test;
    const Scratch scratch;
    {
        std::vector<Enrolment> people(10'000);
        const std::vector<unsigned char> crop = enrolmentOf(Who::Hopper).samples.at(0).crop;
        for (unsigned sample = 0; sample < 100'000; ++sample) {
            people[sample / 10].name = std::to_string(sample / 10);
            people[sample / 10].samples.push_back({syntheticDescriptors(sample, true), crop});
        }
        Gallery(scratch / "g.db", Access::Write).add(people);
    }
    malloc_trim(0);

    const double before = residentMegabytes();
    std::shared_ptr<const Matcher> matcher;
    const double opening =
        millisecondsFor([&] { matcher = GalleryState(Gallery(scratch / "g.db", Access::Read)).matcher; });
    std::vector<double> times;
    int right = 0;
    for (unsigned sample = 0; sample < 100'000; sample += 200) {
        const Descriptors probe = syntheticDescriptors(sample, true);
        times.push_back(millisecondsFor([&] {
            right += matcher->identify(probe, Strictness::Balanced).value().name == std::to_string(sample / 10);
        }));
    }
    std::printf("opening %.0f ms, %.0f MB more memory; a match %.2f ms (95%%: %.2f), %d of %zu right\n", opening,
                residentMegabytes() - before, percentile(times, 0.5), percentile(times, 0.95), right, times.size());
    GalleryWatcher watcher(scratch / "g.db");
    watcher.refresh();
    std::atomic<double> noticed = 0;
    std::atomic<int> troubles = 0;
    const Clock::time_point start = Clock::now();
    const Subscription changes = watcher.subscribe([&](const std::shared_ptr<const GalleryState>& state) {
        troubles += state->trouble ? 1 : 0;
        noticed = std::chrono::duration<double>(Clock::now() - start).count();
    });
    std::printf("removing a person %.0f ms\n", millisecondsFor([&] {
                    Gallery gallery(scratch / "g.db", Access::Amend);
                    gallery.remove(gallery.people.named("5").id);
                }));
    std::printf("a watch knew of it after %.1f s, and lost the gallery %d times\n", noticed.load(), troubles.load());
}
