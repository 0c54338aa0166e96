#pragma once

#include <QActionGroup>
#include <QToolBar>

namespace mien {

/// The values are stored in the preferences.
enum class Place { Viewer, People, Visits, Photos, Editor, History, Cameras };

/// Each of those has its own side panel.
constexpr bool showsPicture(Place place) {
    return place == Place::Viewer || place == Place::Visits;
}

/// A column of exclusive buttons that switch between the window's places.
class Navigation : public QToolBar {
    Q_OBJECT

public:
    /// `settings` goes at the foot.
    explicit Navigation(QAction* settings);

    Place place() const { return static_cast<Place>(places().indexOf(group_->checkedAction())); }
    /// Does not emit `chosen`.
    void setPlace(Place place) { places().at(static_cast<int>(place))->setChecked(true); }
    QList<QAction*> places() const { return group_->actions(); }

Q_SIGNALS:
    void chosen(mien::Place place);

private:
    QActionGroup* group_;
};

} // namespace mien
