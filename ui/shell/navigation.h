#pragma once

#include <QToolBar>

class QActionGroup;

namespace mien {

/// The first three show the picture, each with its own side panel. Their values are stored in the preferences.
enum class Place { Viewer, People, Visits, Photos, Editor };

constexpr bool showsPicture(Place place) {
    return place < Place::Photos;
}

/// A column of exclusive buttons that switch between the window's places.
class Navigation : public QToolBar {
    Q_OBJECT

public:
    /// `settings` goes at the foot.
    explicit Navigation(QAction* settings);

    Place place() const;
    /// Does not emit `chosen`.
    void setPlace(Place place);
    QList<QAction*> places() const;

Q_SIGNALS:
    void chosen(mien::Place place);

private:
    QActionGroup* group_;
};

} // namespace mien
