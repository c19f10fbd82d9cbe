#include <benchaudit/audit.h>
#include <benchaudit/render.h>

#include <cstdio>

int main(int argc, char** argv) {
  try {
    const benchaudit::Report report = benchaudit::audit({argv + 1, argv + argc});
    std::fputs(benchaudit::render(report).c_str(), stdout);
    return benchaudit::fails(report) ? 1 : 0;
  } catch (const benchaudit::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
