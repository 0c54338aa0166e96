#pragma once

#include "ui/viewer/timeline/charts.h"

class QAction;

namespace mien {

/// Saves what is known of the playing source: every face's numbers, the summary, or the charts.
class StudyExport : public QObject {
    Q_OBJECT

public:
    StudyExport(const Feed& feed, const FaceHistory& history, const MarkerBook& markers, GalleryService& gallery,
                Charts* charts);

    QAction* const table;
    QAction* const summary;
    QAction* const chartsAsPng;
    QAction* const chartsAsSvg;

    QList<QAction*> all() const { return {summary, table, chartsAsPng, chartsAsSvg}; }

private:
    /// Runs on another thread, and returns any warning.
    using Writer = std::function<std::optional<Error>(std::ostream&, const Progress&)>;

    void showState();
    void offerFile(QAction* action, const QString& filter, const QString& ending,
                   const std::function<Writer()>& prepare);
    void save(const Destination& destination, const Writer& writer);
    Writer summaryWriter() const;
    Writer chartsWriter(bool asSvg) const;

    const Feed& feed_;
    const FaceHistory& history_;
    const MarkerBook& markers_;
    GalleryService& gallery_;
    Charts* charts_;
    QString folder_; ///< of the last export, with a slash
};

} // namespace mien
