#include "bindings/xla.hpp"

#include <array>
#include <exception>
#include <mutex>
#include <unordered_map>

#ifdef GRIDRUSH_XLA
#include <xla/ffi/api/ffi.h>
#endif

namespace gridrush::xla_ffi {
namespace {

struct Roll {
  std::mutex mutex;
  std::unordered_map<int64_t, std::weak_ptr<const Functional>> games;
  int64_t last = 0;
};

// Never destroyed, since XLA's threads may outlive main.
Roll& roll() {
  static Roll* const kept = new Roll;
  return *kept;
}

#ifdef GRIDRUSH_XLA

namespace ffi = ::xla::ffi;

std::shared_ptr<const Functional> find(int64_t number) {
  // A scan asks for the same game at every step, and need not take the lock each time.
  thread_local std::pair<int64_t, std::weak_ptr<const Functional>> last;
  if (last.first != number) {
    const std::scoped_lock lock(roll().mutex);
    const auto entry = roll().games.find(number);
    if (entry == roll().games.end()) return nullptr;
    last = *entry;
  }
  return last.second.lock();
}

// `part` is negative for none.
ffi::Error run(ffi::RemainingArgs arguments, ffi::RemainingRets results, int64_t number,
               int32_t call, int32_t part) {
  try {
    const std::shared_ptr<const Functional> game = find(number);
    require(game != nullptr,
            "this compiled function's game no longer exists, or is another process's");
    std::array<std::span<std::byte>, 2> inputs;
    std::array<std::span<std::byte>, kMaxFields + 4> outputs;
    require(arguments.size() <= inputs.size() && results.size() <= outputs.size(),
            "too many arrays");
    const auto bytes = [](const ffi::AnyBuffer& buffer) {
      return std::span(static_cast<std::byte*>(buffer.untyped_data()), buffer.size_bytes());
    };
    for (size_t at = 0; at < arguments.size(); ++at) {
      inputs[at] = bytes(*arguments.get<ffi::AnyBuffer>(at));
    }
    for (size_t at = 0; at < results.size(); ++at) {
      outputs[at] = bytes(**results.get<ffi::AnyBuffer>(at));
    }
    game->run(static_cast<Functional::Call>(call),
              part < 0 ? std::nullopt : std::optional(static_cast<Part>(part)),
              {inputs.data(), arguments.size()}, {outputs.data(), results.size()});
    return ffi::Error::Success();
  } catch (const std::exception& error) {
    return ffi::Error::InvalidArgument(error.what());
  }
}

XLA_FFI_DEFINE_HANDLER(kHandler, run,
                       ffi::Ffi::Bind()
                           .RemainingArgs()
                           .RemainingRets()
                           .Attr<int64_t>("game")
                           .Attr<int32_t>("call")
                           .Attr<int32_t>("part"));

#endif

}  // namespace

int64_t enrol(const std::shared_ptr<const Functional>& game) {
  const std::scoped_lock lock(roll().mutex);
  std::erase_if(roll().games, [](const auto& entry) { return entry.second.expired(); });
  roll().games.emplace(++roll().last, game);
  return roll().last;
}

void* handler() {
#ifdef GRIDRUSH_XLA
  return reinterpret_cast<void*>(kHandler);
#else
  return nullptr;
#endif
}

}  // namespace gridrush::xla_ffi
