#pragma once

#include <QToolBar>

class QActionGroup;

namespace mien {

/// The first three show the picture, each with its panel. Their numbers are saved.
enum class Place { Viewer, People, Visits, Photos, Editor };

constexpr bool showsPicture(Place place) {
    return place < Place::Photos;
}

/// The one way between the window's places: a column of buttons, of which one is down.
class Navigation : public QToolBar {
    Q_OBJECT

public:
    /// `settings` goes at the foot.
    explicit Navigation(QAction* settings);

    Place place() const;
    /// Without a signal.
    void setPlace(Place place);
    QList<QAction*> places() const;

Q_SIGNALS:
    void chosen(mien::Place place);

private:
    QActionGroup* group_;
};

} // namespace mien
