#pragma once

#include "ui/playback/presenter.h"

namespace mien {

/// The one face that is selected, in the picture, the panel and the timeline alike.
class FaceChoice : public QObject {
    Q_OBJECT

public:
    explicit FaceChoice(const Presenter& presenter) {
        connect(&presenter, &Presenter::frameChanged, this, [this](const ViewFramePtr& frame) {
            if (!frame)
                choose(std::nullopt);
        });
    }

    /// See `keyOf`. The choice lasts while the face is out of view.
    std::optional<int> key() const { return key_; }
    void choose(std::optional<int> key) {
        if (std::exchange(key_, key) != key)
            Q_EMIT changed();
    }

    std::optional<std::size_t> among(const std::vector<Face>& faces) const {
        for (std::size_t i = 0; i < faces.size(); ++i)
            if (keyOf(faces, i) == key_)
                return i;
        return std::nullopt;
    }

    /// Empty only if `faces` is empty.
    std::optional<std::size_t> orLargestAmong(const std::vector<Face>& faces) const {
        if (faces.empty())
            return std::nullopt;
        const auto largest =
            std::ranges::max_element(faces, {}, [](const Face& face) { return face.detection.box.area(); });
        return among(faces).value_or(largest - faces.begin());
    }

    /// The chosen face in screen coordinates, or an empty rectangle. Set by the view that shows the face.
    std::function<QRect()> placeOnScreen = [] { return QRect(); };

Q_SIGNALS:
    void changed();

private:
    std::optional<int> key_;
};

} // namespace mien
