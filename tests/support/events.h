#pragma once

#include "tests/support/inbox.h"
#include "tests/support/testing.h"
#include "vision/watch/events/event_hub.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace mien::test {

inline VisitUpdate updateOf(VisitEvent::Kind kind, std::int64_t id, const std::string& name,
                            const std::string& camera = "door") {
    Visit visit;
    std::tie(visit.id, visit.name) = std::tie(id, name);
    return {{SourceKind::Video, "clip"}, 1.5, {{kind, visit}}, camera};
}

inline void comeAndGo(EventHub& hub, std::int64_t id, const std::string& name = "Ada") {
    hub.tell(updateOf(VisitEvent::Kind::Arrived, id, name));
    hub.tell(updateOf(VisitEvent::Kind::Left, id, name));
}

inline QString allOf(const Inbox<Error>& warnings) {
    QString text;
    for (const Error& warning : warnings.all())
        text += warning.what();
    return text;
}

inline QJsonObject jsonIn(const QString& text) {
    return QJsonDocument::fromJson(text.mid(text.indexOf('{')).toUtf8()).object();
}

} // namespace mien::test
