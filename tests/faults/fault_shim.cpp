// Loaded with LD_PRELOAD, it counts the calls that change files, and makes one of them go wrong.
//   MIEN_FAULT_LOG         a file that gets a "." for each such call, and a "!" when the fault strikes
//   MIEN_FAULT_KILL_AT     the number of the call, from 1, in which the process is killed
//   MIEN_FAULT_FULL_AT     the number of the call from which on all fail, as on a full disk
//   MIEN_FAULT_NO_TMPFILE  if set, no file can be made without a name, as on FAT

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdlib>

namespace {

std::atomic<long> calls = 0;

long numberIn(const char* variable) {
    const char* text = std::getenv(variable);
    return text ? std::strtol(text, nullptr, 10) : 0;
}

void note(char mark) {
    static const long log =
        syscall(SYS_openat, AT_FDCWD, std::getenv("MIEN_FAULT_LOG"), O_WRONLY | O_APPEND | O_CLOEXEC);
    syscall(SYS_write, log, &mark, 1);
}

/// Makes the call, unless the fault has come. The call that it strikes gets as far as `part`, which returns -1 if that
/// is nowhere.
template <typename Whole, typename Part>
long attempt(Whole whole, Part part) {
    static const long killAt = numberIn("MIEN_FAULT_KILL_AT");
    static const long fullAt = numberIn("MIEN_FAULT_FULL_AT");
    const long call = ++calls;
    const bool strikes = call == killAt || call == fullAt;
    note(strikes ? '!' : '.');
    if (!strikes && (fullAt == 0 || call < fullAt))
        return whole();
    const long done = strikes ? part() : -1;
    if (call == killAt)
        kill(getpid(), SIGKILL);
    errno = ENOSPC;
    return done;
}

template <typename... Arguments>
int attemptCall(long number, Arguments... arguments) {
    return static_cast<int>(attempt([&] { return syscall(number, arguments...); }, [] { return -1L; }));
}

bool isFile(int handle) {
    struct stat status {};
    return fstat(handle, &status) == 0 && S_ISREG(status.st_mode);
}

long attemptWrite(long number, int handle, const void* bytes, std::size_t count, off_t offset = 0) {
    const auto writeSome = [&](std::size_t some) { return syscall(number, handle, bytes, some, offset); };
    if (!isFile(handle))
        return writeSome(count);
    return attempt([&] { return writeSome(count); }, [&] { return count > 1 ? writeSome(count / 2) : -1; });
}

int attemptOpen(int folder, const char* path, int flags, std::va_list more) {
    const bool isNameless = (flags & O_TMPFILE) == O_TMPFILE;
    if (isNameless && std::getenv("MIEN_FAULT_NO_TMPFILE")) {
        errno = EOPNOTSUPP;
        return -1;
    }
    const mode_t mode = isNameless || (flags & O_CREAT) != 0 ? va_arg(more, mode_t) : 0;
    if (isNameless || ((flags & O_CREAT) != 0 && faccessat(folder, path, F_OK, 0) != 0))
        return attemptCall(SYS_openat, folder, path, flags, mode);
    return static_cast<int>(syscall(SYS_openat, folder, path, flags, mode));
}

} // namespace

// Each takes the place of the C library's function that its label names. Their own names avoid its declarations.
#define MIEN_REPLACE(name, result, parameters)                                                                         \
    extern "C" [[gnu::visibility("default")]] result name##Replacement parameters asm(#name);                          \
    result name##Replacement parameters

MIEN_REPLACE(open, int, (const char* path, int flags, ...)) {
    std::va_list more;
    va_start(more, flags);
    const int handle = attemptOpen(AT_FDCWD, path, flags, more);
    va_end(more);
    return handle;
}

MIEN_REPLACE(open64, int, (const char* path, int flags, ...)) {
    std::va_list more;
    va_start(more, flags);
    const int handle = attemptOpen(AT_FDCWD, path, flags, more);
    va_end(more);
    return handle;
}

MIEN_REPLACE(write, ssize_t, (int handle, const void* bytes, std::size_t count)) {
    return attemptWrite(SYS_write, handle, bytes, count);
}

MIEN_REPLACE(pwrite, ssize_t, (int handle, const void* bytes, std::size_t count, off_t offset)) {
    return attemptWrite(SYS_pwrite64, handle, bytes, count, offset);
}

MIEN_REPLACE(pwrite64, ssize_t, (int handle, const void* bytes, std::size_t count, off_t offset)) {
    return attemptWrite(SYS_pwrite64, handle, bytes, count, offset);
}

MIEN_REPLACE(writev, ssize_t, (int handle, const iovec* parts, int count)) {
    return isFile(handle) ? attemptCall(SYS_writev, handle, parts, count) : syscall(SYS_writev, handle, parts, count);
}

// What was written outlasts a kill without them, so they only count, and save the wait for the disk.
MIEN_REPLACE(fsync, int, (int /*handle*/)) {
    return static_cast<int>(attempt([] { return 0L; }, [] { return -1L; }));
}

MIEN_REPLACE(fdatasync, int, (int handle)) {
    return fsyncReplacement(handle);
}

MIEN_REPLACE(ftruncate, int, (int handle, off_t size)) {
    return attemptCall(SYS_ftruncate, handle, size);
}

MIEN_REPLACE(ftruncate64, int, (int handle, off_t size)) {
    return attemptCall(SYS_ftruncate, handle, size);
}

MIEN_REPLACE(mkdir, int, (const char* path, mode_t mode)) {
    return access(path, F_OK) == 0 ? static_cast<int>(syscall(SYS_mkdirat, AT_FDCWD, path, mode))
                                   : attemptCall(SYS_mkdirat, AT_FDCWD, path, mode);
}

MIEN_REPLACE(rename, int, (const char* from, const char* to)) {
    return attemptCall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
}

MIEN_REPLACE(renameat2, int, (int fromFolder, const char* from, int toFolder, const char* to, unsigned flags)) {
    return attemptCall(SYS_renameat2, fromFolder, from, toFolder, to, flags);
}

MIEN_REPLACE(link, int, (const char* from, const char* to)) {
    return attemptCall(SYS_linkat, AT_FDCWD, from, AT_FDCWD, to, 0);
}

MIEN_REPLACE(linkat, int, (int fromFolder, const char* from, int toFolder, const char* to, int flags)) {
    return attemptCall(SYS_linkat, fromFolder, from, toFolder, to, flags);
}

MIEN_REPLACE(unlink, int, (const char* path)) {
    return attemptCall(SYS_unlinkat, AT_FDCWD, path, 0);
}

MIEN_REPLACE(remove, int, (const char* path)) {
    struct stat status {};
    const bool isFolder = lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
    return attemptCall(SYS_unlinkat, AT_FDCWD, path, isFolder ? AT_REMOVEDIR : 0);
}
