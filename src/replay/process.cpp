#include "replay/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <system_error>

#include "util/file.h"
#include "util/text.h"

namespace benchaudit::replay {
namespace {

constexpr std::size_t k_longest_answer = std::size_t{256} << 20;
constexpr int k_poll_milliseconds = 20;

/// One of the child's output streams.
struct Stream {
  bool open() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return false;
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
    return true;
  }

  void read_some() {
    std::array<char, 65536> buffer;
    const ssize_t count = ::read(reader.get(), buffer.data(), buffer.size());
    if (count > 0) text.append(buffer.data(), static_cast<std::size_t>(count));
    if (count == 0 || (count < 0 && errno != EINTR)) reader = Descriptor();
  }

  Descriptor reader;
  Descriptor writer;
  std::string text;
};

/// Leads a process group of its own, which ends with this object.
class Child {
 public:
  explicit Child(pid_t id) : id_(id) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    kill(-id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  /// The child is not reaped here, so that its id cannot be reused before the group is killed.
  bool has_ended() { return waitid(P_PID, id_, &end_, WEXITED | WNOHANG | WNOWAIT) != 0 || end_.si_pid != 0; }
  const siginfo_t& end() const { return end_; }

 private:
  pid_t id_;
  siginfo_t end_{};
};

/// Runs in the forked child, so it must not allocate. Returns only on failure.
void become(char* const* words, const char* folder, const std::array<int, 3>& streams) {
  setpgid(0, 0);
  // Outside the terminal's process group it would miss Ctrl-C, and outlive its time limit.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGPIPE, SIG_DFL);
  for (int target = 0; target < 3; ++target) {
    if (dup2(streams[target], target) < 0) return;
  }
  if (*folder == '\0' || chdir(folder) == 0) execvp(words[0], words);
}

Result<pid_t> spawn(std::vector<std::string>& command, const std::string& folder,
                    const std::array<int, 3>& streams) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  const auto refuse = [&](int code) {
    return fail(fmt::format("cannot be started: {}: {}", clip(command[0], 120),
                            std::generic_category().message(code)));
  };
  // A successful exec closes this pipe unwritten; a failure sends its errno.
  Stream failure;
  const pid_t id = failure.open() ? fork() : -1;
  if (id < 0) return refuse(errno);
  if (id == 0) {
    become(words.data(), folder.c_str(), streams);
    const auto code = static_cast<unsigned char>(errno);
    _exit(::write(failure.writer.get(), &code, 1) == 1 ? 126 : 127);
  }
  failure.writer = Descriptor();
  while (failure.reader) failure.read_some();
  if (failure.text.empty()) return id;
  waitpid(id, nullptr, 0);
  return refuse(static_cast<unsigned char>(failure.text[0]));
}

/// False if neither stream had anything within the time.
bool read_streams(Stream& out, Stream& errors, int milliseconds) {
  std::array<pollfd, 2> waiting{{{out.reader.get(), POLLIN, 0}, {errors.reader.get(), POLLIN, 0}}};
  if (poll(waiting.data(), waiting.size(), milliseconds) <= 0) return false;
  if (waiting[0].revents != 0) out.read_some();
  if (waiting[1].revents != 0) errors.read_some();
  return true;
}

std::string last_line_of(std::string_view text) {
  text = trim(text);
  return text.empty() ? "" : ": " + clip(text.substr(text.rfind('\n') + 1), 200);
}

}  // namespace

Result<std::string> run_process(std::vector<std::string> command, const std::string& folder,
                                std::string_view input, double seconds) {
  if (command.empty()) return fail("has an empty command");
  // A file in memory, unlike a pipe, never blocks on a program that does not read it.
  const Descriptor request(memfd_create("request", MFD_CLOEXEC));
  Stream out;
  Stream errors;
  if (!request || !write_all(request.get(), input) || lseek(request.get(), 0, SEEK_SET) != 0 || !out.open() ||
      !errors.open()) {
    return fail("cannot be started: " + std::generic_category().message(errno));
  }
  const auto id = spawn(command, folder, {request.get(), out.writer.get(), errors.writer.get()});
  if (!id) return tl::unexpected(id.error());
  Child child(*id);
  out.writer = Descriptor();
  errors.writer = Descriptor();
  const auto start = std::chrono::steady_clock::now();
  for (bool ended = false; read_streams(out, errors, ended ? 0 : k_poll_milliseconds) || !ended;
       ended = child.has_ended()) {
    if (out.text.size() + errors.text.size() > k_longest_answer) return fail("printed more than 256 MiB");
    if (std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() > seconds) {
      return fail(fmt::format("was stopped at its time limit of {} s", show_number(seconds)));
    }
  }
  if (child.end().si_code == CLD_EXITED && child.end().si_status == 0) return std::move(out.text);
  return fail(fmt::format(
      "{} {}{}", child.end().si_code == CLD_EXITED ? "failed with exit status" : "was killed by signal",
      child.end().si_status, last_line_of(errors.text)));
}

}  // namespace benchaudit::replay
