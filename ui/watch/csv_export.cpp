#include "ui/watch/csv_export.h"

#include "ui/common/file_dialogs.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"

#include <ostream>

namespace mien {

void askToSaveCsv(QWidget* parent, GalleryService& gallery, Jobs& jobs, const QString& suggestion,
                  const std::function<std::string()>& text, const std::function<void()>& saved) {
    const auto saveTo = [=, &gallery, &jobs](const Destination& destination) {
        const QString file = QString::fromStdString(destination.path);
        const auto write = [destination, content = text(), spared = gallery.file()] {
            PendingFile output(destination, {spared});
            output.write([&](std::ostream& stream) { stream << content; });
            output.commit();
        };
        const auto announce = [&gallery, file, saved] {
            Q_EMIT gallery.announced(Text::tr("Saved %1").arg(file));
            saved();
        };
        jobs.run(write, announce, [parent](const Error& error) { showMessage(parent, Text::of(error)); });
    };
    FileDialogs::save(parent, Text::tr("Export"), Text::tr("CSV (*.csv)"), suggestion, saveTo);
}

} // namespace mien
