#pragma once

// What a test of caches changes outside itself, and puts back.

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

namespace fftrig::tests {

class temporary_folder {
  public:
    temporary_folder() : path_(std::filesystem::temp_directory_path() / "fftrig-XXXXXX") {
        if (mkdtemp(path_.data()) == nullptr) {
            throw std::runtime_error("cannot make " + path_);
        }
    }
    temporary_folder(temporary_folder const&) = delete;
    temporary_folder& operator=(temporary_folder const&) = delete;
    ~temporary_folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] std::string const& path() const { return path_; }
    std::string operator/(std::string const& name) const { return path_ + '/' + name; }
    [[nodiscard]] std::vector<std::filesystem::path> files() const {
        return {std::filesystem::directory_iterator(path_), {}};
    }

  private:
    std::string path_;
};

class scoped_variable {
  public:
    scoped_variable(char const* name, std::string const& value) : name_(name) {
        if (char const* const before = std::getenv(name)) {
            before_ = before;
        }
        setenv(name, value.c_str(), 1);
    }
    scoped_variable(scoped_variable const&) = delete;
    scoped_variable& operator=(scoped_variable const&) = delete;
    ~scoped_variable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

  private:
    char const* name_;
    std::optional<std::string> before_;
};

/// Hides the caches that the person who runs the tests may have set up.
struct clean_environment {
    scoped_variable writable{"FFTRIG_CACHE_DIR", ""};
    scoped_variable read_only{"FFTRIG_CACHE_READ_ONLY", ""};
    scoped_variable by_default{"FFTRIG_CACHE", "off"};
    scoped_variable policy{"FFTRIG_JIT", ""};
};

inline std::string contents_of(std::filesystem::path const& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

/// The message of what `action` throws, or "".
template <typename Action>
std::string error_of(Action action) {
    try {
        action();
    } catch (std::exception const& error) {
        return error.what();
    }
    return "";
}

/// The child exits with what `body` returns.
inline pid_t start_process(std::function<int()> const& body) {
    std::fflush(nullptr);
    pid_t const child = fork();
    if (child == 0) {
        int status = 100;
        error_of([&] { status = body(); });
        std::exit(status);
    }
    return child;
}

/// The exit status, or minus the signal.
inline int end_of(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

inline bool mentions(std::string const& text, std::string const& part) {
    return text.find(part) != std::string::npos;
}

} // namespace fftrig::tests
