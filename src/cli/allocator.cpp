// mimalloc's own operator new aborts when memory runs out. A receipt that is too large must be refused, and
// the others still audited, so these throw.
#ifdef BENCHAUDIT_MIMALLOC

#include <mimalloc.h>

#include <new>

void* operator new(std::size_t size) {
  void* const memory = mi_malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void* operator new[](std::size_t size) {
  return operator new(size);
}

#endif
