#include <dlfcn.h>
#include <link.h>

#include <granule/profile/interposer/symbols.hpp>
#include <string>
#include <vector>

namespace granule::profile {
namespace {

std::vector<std::string> other_libraries() {
  std::vector<std::string> paths;
  ::dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  Dl_info own{};
  ::dladdr(reinterpret_cast<void*>(&other_libraries), &own);
  std::erase_if(paths, [&](const auto& path) { return path.empty() || path == own.dli_fname; });
  return paths;
}

void* find_from(void* scope, const char* name) {
  if (void* symbol = ::dlsym(scope, name)) return symbol;
  for (const std::string& path : other_libraries()) {
    void* library = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    // The library stays open, so that the address stays good.
    if (void* symbol = ::dlsym(library, name)) return symbol;
    ::dlclose(library);
  }
  ::dlerror();  // The program is not to find an error that it did not cause.
  return nullptr;
}

}  // namespace

void* find_symbol(const char* name) { return find_from(RTLD_DEFAULT, name); }

void* find_original(const char* name) { return find_from(RTLD_NEXT, name); }

}  // namespace granule::profile
