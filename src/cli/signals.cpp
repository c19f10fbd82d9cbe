#include "cli/signals.h"

#include <pthread.h>

#include <csignal>
#include <initializer_list>

namespace benchaudit::cli {
namespace {

pthread_t g_main_thread;

void set_signal_handler(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

/// Unlike SIG_IGN, a handler is not passed on to the programs that `--allow-exec` starts.
void let_write_fail(int) {}

/// The main thread holds these signals while it replaces a file, and the kernel then picks a worker.
void end_on_main_thread(int signal) {
  if (pthread_equal(pthread_self(), g_main_thread) != 0) set_signal_handler(signal, SIG_DFL);
  pthread_kill(g_main_thread, signal);
}

}  // namespace

void handle_signals() {
  g_main_thread = pthread_self();
  for (const int signal : {SIGPIPE, SIGXFSZ}) set_signal_handler(signal, let_write_fail);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) set_signal_handler(signal, end_on_main_thread);
  }
}

}  // namespace benchaudit::cli
