#include "cache/files.hpp"

#include "core/text.hpp"
#include "fftrig/shared_handle.hpp"
#include "fftrig/text_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

namespace fftrig {

namespace {

constexpr mode_t as_umask_allows = 0666;

/// Repeats `read` or `write` until all the bytes have moved.
template <typename Move, typename Byte>
bool move_all(Move move, int descriptor, std::span<Byte> bytes) {
    while (!bytes.empty()) {
        ssize_t const moved = move(descriptor, bytes.data(), bytes.size());
        if (moved > 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(moved));
        } else if (moved == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool is_still_at(int descriptor, std::filesystem::path const& path) {
    struct stat opened {};
    struct stat named {};
    return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
           opened.st_ino == named.st_ino;
}

/// Stops at a link such as /proc/self/fd/1, which stands for an open stream and not for a name.
std::filesystem::path behind_links(std::filesystem::path path) {
    namespace fs = std::filesystem;
    constexpr int most_links = 40;
    for (int links = 0; links < most_links && fs::is_symlink(path); ++links) {
        fs::path const folder = fs::canonical(fs::absolute(path).parent_path());
        if (folder.string().starts_with("/proc/")) {
            break;
        }
        path = folder / fs::read_symlink(path);
    }
    return path;
}

} // namespace

std::vector<std::uint8_t> read_file(std::filesystem::path const& path, std::uint64_t most_bytes) {
    int const descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return {};
    }
    shared_handle<int> const closer(descriptor, close);
    struct stat file {};
    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode) ||
        static_cast<std::uint64_t>(file.st_size) > most_bytes) {
        return {};
    }
    std::vector<std::uint8_t> bytes(static_cast<std::size_t>(file.st_size));
    if (!move_all(read, descriptor, std::span(bytes))) {
        return {};
    }
    return bytes;
}

void replace_file(std::filesystem::path const& path, std::span<std::uint8_t const> bytes) {
    std::string const draft = concat(path.string(), ".draft", std::random_device()());
    int const descriptor =
        open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, as_umask_allows);
    if (descriptor < 0) {
        throw std::system_error(errno, std::generic_category(), path.string());
    }
    if (struct stat old{}; stat(path.c_str(), &old) == 0) {
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    }
    bool const written = move_all(write, descriptor, bytes);
    // A network file system may report a full disk only on closing.
    if (close(descriptor) != 0 || !written || rename(draft.c_str(), path.c_str()) != 0) {
        int const cause = errno;
        unlink(draft.c_str());
        throw std::system_error(cause, std::generic_category(), path.string());
    }
}

void write_file(std::string const& path, std::string_view bytes) {
    std::span const data(reinterpret_cast<std::uint8_t const*>(bytes.data()), bytes.size());
    std::filesystem::path const real = behind_links(path);
    if (struct stat file{}; lstat(real.c_str(), &file) != 0 || S_ISREG(file.st_mode)) {
        return replace_file(real, data);
    }
    shared_handle<int> const target(open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC), close);
    if (target.get() < 0 || !move_all(write, target.get(), data)) {
        throw std::system_error(errno, std::generic_category(), path);
    }
}

file_lock::file_lock(std::filesystem::path const& subject, char const* suffix)
    : path_(subject.string() + suffix) {
    int const descriptor =
        open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, as_umask_allows);
    if (descriptor < 0) {
        return;
    }
    bool const locked = flock(descriptor, LOCK_EX | LOCK_NB) == 0;
    // The last holder removed its file, and a lock on that one excludes nobody.
    busy_ = locked ? !is_still_at(descriptor, path_) : errno == EWOULDBLOCK;
    if (locked && !busy_) {
        descriptor_ = descriptor;
    } else {
        close(descriptor);
    }
}

file_lock::~file_lock() {
    if (is_held()) {
        unlink(path_.c_str());
        close(descriptor_);
    }
}

} // namespace fftrig
