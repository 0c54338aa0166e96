#pragma once

#include "ui/common/row_list.h"
#include "ui/editor/editor_files.h"

class QLabel;

namespace mien {

class SheetModel;

/// A folder's files with their covers. Those that need a look are marked.
class ContactSheet : public QWidget {
    Q_OBJECT

public:
    ContactSheet(const EditorFiles& files, const std::filesystem::path& folder);

Q_SIGNALS:
    /// `position` is among the files' entries.
    void opened(int position);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    const EditorFiles& files_;
    SheetModel* model_;
    RowList* grid_;
    QLabel* summary_;
};

} // namespace mien
