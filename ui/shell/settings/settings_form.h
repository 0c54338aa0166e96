#pragma once

#include "ui/common/messages.h"

#include <QAction>
#include <QComboBox>
#include <QFormLayout>

namespace mien {

/// A page of labelled controls, each with a line that explains it.
class SettingsForm : public QWidget {
public:
    SettingsForm() : form_(new QFormLayout(this)) {
        form_->setContentsMargins({});
        form_->setRowWrapPolicy(QFormLayout::WrapLongRows);
        form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    }

    /// An empty label gives the control the whole row.
    void add(const QString& label, QWidget* control, const QString& explanation = {}) {
        if (label.isEmpty()) {
            form_->addRow(control);
        } else {
            control->setAccessibleName(QAction(label).iconText().remove(':'));
            form_->addRow(label, control);
        }
        if (!explanation.isEmpty()) {
            QLabel* hint = hintLabel(explanation);
            hint->setContentsMargins(0, 0, 0, 8);
            form_->addRow(hint);
        }
    }

    /// `chosen` gets the index, when the user picks one.
    QComboBox* addChoice(const QString& label, const QStringList& texts, int current,
                         const std::function<void(int)>& chosen, const QString& explanation = {}) {
        auto* choice = new QComboBox;
        choice->addItems(texts);
        choice->setCurrentIndex(current);
        connect(choice, &QComboBox::activated, this, chosen);
        add(label, choice, explanation);
        return choice;
    }

private:
    QFormLayout* form_;
};

} // namespace mien
