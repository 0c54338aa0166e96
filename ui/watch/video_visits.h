#pragma once

#include "vision/study/track_list.h"
#include "vision/watch/visits/visit_log.h"

namespace mien {

/// A video's tracks as visits, in order of arrival, by the rules of `VisitLog`. A visit's id is `firstId` plus its
/// first track's number, so it lasts while the list is made again.
std::vector<Visit> visitsOf(const TrackList& tracks, const GalleryState& gallery, std::int64_t firstId,
                            const std::string& camera);

} // namespace mien
