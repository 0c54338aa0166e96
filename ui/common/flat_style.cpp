#include "ui/common/flat_style.h"

#include "ui/common/painting.h"

#include <QListView>
#include <QStyleOption>

namespace mien {
namespace {

bool isIn(const QStyleOption& option, QStyle::StateFlag state) {
    return option.state.testFlag(state);
}

/// The text colour made translucent, which darkens a light surface and lightens a dark one.
QColor ink(const QStyleOption& option, int alpha) {
    return withAlpha(option.palette.color(QPalette::Active, QPalette::WindowText), alpha);
}

QColor accentOf(const QStyleOption& option, int alpha = 255) {
    const QColor colour = withAlpha(option.palette.color(QPalette::Active, QPalette::Highlight), alpha);
    return isIn(option, QStyle::State_Enabled) ? colour : ink(option, alpha / 4);
}

bool hasKeyboardFocus(const QStyleOption& option) {
    return isIn(option, QStyle::State_HasFocus) && isIn(option, QStyle::State_KeyboardFocusChange);
}

bool isHovered(const QStyleOption& option) {
    return isIn(option, QStyle::State_MouseOver) && isIn(option, QStyle::State_Enabled);
}

bool isMainButton(const QStyleOption& option) {
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(&option);
    return button && button->features.testFlag(QStyleOptionButton::DefaultButton) &&
           isIn(option, QStyle::State_Enabled);
}

bool isFramedView(const QWidget* widget) {
    return qobject_cast<const QAbstractScrollArea*>(widget) && widget->window()->windowType() != Qt::Popup;
}

void paintStroke(QPainter& painter, QPointF origin, const QPolygonF& points, const QPen& pen) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(pen.color(), pen.widthF(), Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(points.translated(origin));
    painter.restore();
}

void paintChevron(QPainter& painter, QPointF centre, const QStyleOption& option) {
    paintStroke(painter, centre, {{{-3.5, -1.5}, {0, 2}, {3.5, -1.5}}}, QPen(option.palette.buttonText(), 1.4));
}

void paintButton(QPainter& painter, const QStyleOption& option, bool isFlat) {
    const int pressure = isIn(option, QStyle::State_Sunken) ? 2 : isHovered(option) ? 1 : 0;
    QColor fill = ink(option, (isFlat ? 0 : isIn(option, QStyle::State_Enabled) ? 22 : 10) + 18 * pressure);
    if (isMainButton(option))
        fill = accentOf(option).darker(100 + 10 * pressure);
    else if (isIn(option, QStyle::State_On))
        fill = accentOf(option, 70 + 20 * pressure);
    const QColor ring = isMainButton(option) ? ink(option, 255) : accentOf(option);
    paintPatch(painter, option.rect, fill, hasKeyboardFocus(option) ? QPen(ring, 2) : QPen(Qt::NoPen));
}

void paintField(QPainter& painter, const QStyleOption& option, const QBrush& fill) {
    paintPatch(painter, option.rect, fill,
               isIn(option, QStyle::State_HasFocus) ? QPen(accentOf(option), 1.5) : QPen(ink(option, 45), 1));
}

void paintTick(QPainter& painter, const QStyleOption& option, bool isRound) {
    QRectF box(0, 0, 14, 14);
    box.moveCenter(QRectF(option.rect).center());
    const qreal radius = isRound ? 7 : 3;
    if (!isIn(option, QStyle::State_On))
        return paintPatch(painter, box, option.palette.base(), QPen(ink(option, isHovered(option) ? 200 : 130), 1),
                          radius);
    paintPatch(painter, box, accentOf(option), Qt::NoPen, radius);
    if (isRound)
        paintPatch(painter, box.adjusted(4, 4, -4, -4), Qt::white);
    else
        paintStroke(painter, box.topLeft(), {{{3.5, 7.5}, {6, 10}, {10.5, 4.5}}}, QPen(Qt::white, 1.8));
}

void paintSlider(QPainter& painter, const QStyleOptionSlider& option, const QRectF& handle) {
    const QRectF groove(option.rect.left(), handle.center().y() - 2, option.rect.width(), 4);
    QRectF passed = groove;
    option.upsideDown ? passed.setLeft(handle.center().x()) : passed.setRight(handle.center().x());
    paintPatch(painter, groove, ink(option, 45), Qt::NoPen, 2);
    paintPatch(painter, passed, accentOf(option), Qt::NoPen, 2);
    paintPatch(painter, {handle.center() - QPointF(7, 7), QSizeF(14, 14)}, accentOf(option),
               hasKeyboardFocus(option) ? QPen(ink(option, 255), 2) : QPen(Qt::NoPen), 7);
}

} // namespace

void FlatStyle::polish(QWidget* widget) {
    QProxyStyle::polish(widget);
    if (auto* list = qobject_cast<QListView*>(widget))
        list->viewport()->setAttribute(Qt::WA_Hover);
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* data) const {
    switch (hint) {
    case SH_Slider_AbsoluteSetButtons: // a click on the groove goes straight there, as in any player
        return Qt::LeftButton;
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
    case SH_ComboBox_Popup:
        return 0;
    default:
        return QProxyStyle::styleHint(hint, option, widget, data);
    }
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
    if (metric == PM_DefaultFrameWidth && isFramedView(widget))
        return 3; // keeps the viewport's square corners inside the rounded frame
    switch (metric) {
    case PM_ToolBarItemSpacing:
    case PM_ToolBarItemMargin:
        return 2;
    case PM_ScrollBarExtent:
        return 12;
    case PM_LayoutHorizontalSpacing:
    case PM_LayoutVerticalSpacing:
        return 8;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                  const QWidget* widget) const {
    const QSize usual = QProxyStyle::sizeFromContents(type, option, size, widget);
    const int height = option ? option->fontMetrics.height() + 14 : 0;
    switch (type) {
    case CT_ToolButton:
        if (const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
            button && button->features.testFlag(QStyleOptionToolButton::HasMenu))
            return usual + QSize(18, 4);
        return usual + QSize(4, 4);
    case CT_PushButton:
    case CT_ComboBox:
        return (usual + QSize(8, 0)).expandedTo({0, height});
    case CT_LineEdit:
        return usual.expandedTo({0, height});
    case CT_HeaderSection:
    case CT_TabBarTab:
        return usual + QSize(0, 6);
    case CT_MenuItem:
        return usual + QSize(0, 2);
    default:
        return usual;
    }
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
    const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
    if (element == PE_PanelButtonCommand) {
        paintButton(*painter, *option, button && button->features.testFlag(QStyleOptionButton::Flat));
    } else if (element == PE_PanelButtonTool) {
        paintButton(*painter, *option, isIn(*option, State_AutoRaise));
    } else if ((element == PE_PanelLineEdit && frame && frame->lineWidth > 0) ||
               (element == PE_Frame && isFramedView(widget))) {
        paintField(*painter, *option, option->palette.base());
    } else if (element == PE_FrameGroupBox) {
        paintPatch(*painter, option->rect, ink(*option, 10));
    } else if (element == PE_IndicatorCheckBox || element == PE_IndicatorItemViewItemCheck ||
               element == PE_IndicatorRadioButton) {
        paintTick(*painter, *option, element == PE_IndicatorRadioButton);
    } else if (element == PE_PanelItemViewItem && qobject_cast<const QListView*>(widget)) {
        if (isIn(*option, State_Selected) || isHovered(*option))
            paintPatch(*painter, option->rect, isIn(*option, State_Selected) ? accentOf(*option) : ink(*option, 14),
                       Qt::NoPen, 4);
    } else if (element == PE_IndicatorToolBarSeparator) {
        const QRect& place = option->rect;
        painter->fillRect(isIn(*option, State_Horizontal)
                              ? QRect(place.center().x(), place.top() + 6, 1, place.height() - 12)
                              : QRect(place.left() + 6, place.center().y(), place.width() - 12, 1),
                          ink(*option, 35));
    } else if (element != PE_FrameStatusBarItem && element != PE_FrameTabBarBase &&
               element != PE_IndicatorDockWidgetResizeHandle &&
               !(element == PE_PanelItemViewRow && qobject_cast<const QListView*>(widget)) &&
               !(element == PE_FrameFocusRect && widget && widget->inherits("QPushButton"))) {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
    const auto* progress = qstyleoption_cast<const QStyleOptionProgressBar*>(option);
    const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option);
    if (element == CE_PushButtonBevel) {
        drawPrimitive(PE_PanelButtonCommand, option, painter, widget);
        if (button && button->features.testFlag(QStyleOptionButton::HasMenu))
            paintChevron(*painter, QPointF(option->rect.right() - 10, option->rect.center().y() + 1), *option);
    } else if (element == CE_PushButtonLabel && button) {
        QStyleOptionButton label = *button;
        if (isMainButton(*option))
            label.palette.setBrush(QPalette::ButtonText, option->palette.highlightedText());
        if (!label.icon.isNull())
            label.text.prepend(' ');
        QProxyStyle::drawControl(element, &label, painter, widget);
    } else if (element == CE_MenuBarItem && item) {
        painter->fillRect(option->rect, option->palette.window());
        if (isIn(*option, State_Selected))
            paintPatch(*painter, option->rect, ink(*option, 30), Qt::NoPen, 4);
        drawItemText(painter, option->rect, Qt::AlignCenter | Qt::TextShowMnemonic, option->palette,
                     isIn(*option, State_Enabled), item->text, QPalette::WindowText);
    } else if (element == CE_ProgressBarGroove) {
        paintPatch(*painter, option->rect, ink(*option, 30), Qt::NoPen, 4);
    } else if (element == CE_ProgressBarContents && progress && progress->maximum > progress->minimum) {
        QRectF done = option->rect;
        done.setWidth(done.width() * std::max(progress->progress - progress->minimum, 0) /
                      (progress->maximum - progress->minimum));
        paintPatch(*painter, done, accentOf(*option), Qt::NoPen, 4);
    } else if (element == CE_TabBarTabShape) {
        const bool isCurrent = isIn(*option, State_Selected);
        painter->fillRect(option->rect.adjusted(0, option->rect.height() - (isCurrent ? 3 : 1), 0, 0),
                          isCurrent ? accentOf(*option) : ink(*option, isHovered(*option) ? 110 : 35));
    } else if (element == CE_HeaderSection || element == CE_HeaderEmptyArea) {
        painter->fillRect(option->rect, option->palette.base());
        painter->fillRect(option->rect.adjusted(0, option->rect.height() - 1, 0, 0), ink(*option, 50));
    } else if (element == CE_Splitter) {
        const QSizeF size = isIn(*option, State_Horizontal) ? QSizeF(2, 32) : QSizeF(32, 2);
        paintPatch(*painter, {QRectF(option->rect).center() - QPointF(size.width(), size.height()) / 2, size},
                   ink(*option, 60), Qt::NoPen, 1);
    } else if (element != CE_ToolBar && element != CE_MenuBarEmptyArea) {
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const {
    const auto* slider = qstyleoption_cast<const QStyleOptionSlider*>(option);
    const auto* tool = qstyleoption_cast<const QStyleOptionToolButton*>(option);
    if (control == CC_ToolButton && tool) {
        paintButton(*painter, *option, isIn(*option, State_AutoRaise));
        QStyleOptionToolButton label = *tool;
        const bool hasMenu = tool->features.testFlag(QStyleOptionToolButton::HasMenu);
        const bool hasBoth = tool->toolButtonStyle == Qt::ToolButtonTextBesideIcon && !tool->icon.isNull();
        label.rect.adjust(hasBoth ? 5 : 3, 3, hasMenu ? -17 : -3, -3);
        if (hasBoth)
            label.text.prepend(' ');
        drawControl(CE_ToolButtonLabel, &label, painter, widget);
        if (hasMenu)
            paintChevron(*painter, QPointF(option->rect.right() - 10, option->rect.center().y() + 1), *option);
    } else if (control == CC_ComboBox) {
        paintButton(*painter, *option, false);
        paintChevron(*painter, QRectF(subControlRect(control, option, SC_ComboBoxArrow, widget)).center(), *option);
    } else if (control == CC_Slider && slider && slider->orientation == Qt::Horizontal) {
        paintSlider(*painter, *slider, subControlRect(control, option, SC_SliderHandle, widget));
    } else if (control == CC_ScrollBar) {
        painter->fillRect(option->rect, option->palette.base());
        paintPatch(*painter, subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(3, 3, -3, -3),
                   ink(*option, isHovered(*option) ? 130 : 80), Qt::NoPen, 3);
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

} // namespace mien
