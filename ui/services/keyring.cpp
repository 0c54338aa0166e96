#include "ui/services/keyring.h"

#include "ui/common/desktop.h"
#include "vision/media/streams/address_secrets.h"
#include "vision/media/streams/path_secrets.h"
#include "vision/media/streams/stream_address.h"
#include "vision/media/streams/urls.h"

#include <qt6keychain/keychain.h>

namespace mien::keyring {
namespace {

template <typename Job>
Job* jobFor(const std::string& key) {
    auto* job = new Job("Mien");
    job->setKey(QString::fromStdString(key));
    return job;
}

std::optional<Error> failureOf(const QKeychain::Job& job) {
    if (job.error() == QKeychain::NoError || job.error() == QKeychain::EntryNotFound)
        return std::nullopt;
    return Error("The keyring can't be used: %1.", {job.errorString().toStdString()});
}

void startWriting(QKeychain::Job* job, QObject* context, const Stored& done) {
    QObject::connect(job, &QKeychain::Job::finished, context, [job, done] { done(failureOf(*job)); });
    job->start();
}

Error absentKeyring() {
    return Error("There is no desktop with a keyring.");
}

} // namespace

void store(const std::string& key, const std::string& address, QObject* context, const Stored& done) {
    if (!Desktop::isReachable())
        return done(absentKeyring());
    auto* job = jobFor<QKeychain::WritePasswordJob>(key);
    job->setTextData(QString::fromStdString(address));
    startWriting(job, context, done);
}

void erase(const std::string& key, QObject* context, const Stored& done) {
    if (!Desktop::isReachable())
        return done(absentKeyring());
    startWriting(jobFor<QKeychain::DeletePasswordJob>(key), context, done);
}

void read(
    const std::string& address, const std::string& key, QObject* context,
    const std::function<void(const std::optional<std::string>& entry, const std::optional<Error>& failure)>& done) {
    if (!Desktop::isReachable())
        return done(std::nullopt, absentKeyring());
    auto* job = jobFor<QKeychain::ReadPasswordJob>(key);
    QObject::connect(job, &QKeychain::Job::finished, context, [=] {
        const std::string stored = job->textData().toStdString();
        done(isCompletedBy(address, stored) ? std::optional(stored) : std::nullopt, failureOf(*job));
    });
    job->start();
}

std::optional<std::string> withPasswordFrom(const std::string& variable, const std::string& address) {
    StreamAddress parts(address);
    if (!isUrl(address) || !parts.isUnambiguous() || !qEnvironmentVariableIsSet(variable.c_str()))
        return std::nullopt;
    parts.setSecret(qgetenv(variable.c_str()).toStdString());
    return parts.text();
}

void complete(const std::string& address, const std::string& key, const std::string& variable, QObject* context,
              const Completed& done) {
    if (const std::optional<std::string> given = withPasswordFrom(variable, address); given && !hasMaskedPath(address))
        return done(given);
    read(address, key, context, [=](const std::optional<std::string>& entry, const std::optional<Error>& /*failure*/) {
        // Without a user name or an empty slot in the path, it is unclear which secret the password would replace.
        const StreamAddress parts(entry.value_or(""));
        const std::optional<PathSpan> place = placeForSecret(parts.path);
        const bool takesPassword = entry && (!parts.user.empty() || (place && place->size == 0));
        done(takesPassword ? withPasswordFrom(variable, *entry).value_or(*entry) : entry);
    });
}

} // namespace mien::keyring
