#pragma once

// The few loops that must know a map's types: all that a caller's compiler has to instantiate.

#include <granule/core/codec.hpp>
#include <granule/core/per_rank.hpp>
#include <granule/model/call.hpp>
#include <granule/model/map/collector.hpp>
#include <granule/model/map/job.hpp>

namespace granule::mapping {

template <class Items>
using ItemOf = codec::Owned<std::ranges::range_value_t<Items>>;

/// The caller's function, or what its factory makes.
template <class Function>
struct Built {
  explicit Built(Function& given) : function(detail::instance_of(given)) {}

  detail::Instance<Function> function;
};

template <class Factory>
struct Built<const PerRank<Factory>> {
  explicit Built(const PerRank<Factory>& given) : function(std::invoke(given.factory)) {}

  std::invoke_result_t<const Factory&> function;
};

template <class Items, class Function>
struct Signature {
  using Callable = decltype(Built<std::remove_reference_t<Function>>::function);
  static_assert(std::is_invocable_v<Callable&, ItemOf<Items>> ||
                    std::is_invocable_v<Callable&, ItemOf<Items>&>,
                "granule::map calls function(item), for each item of the range.");
  using Result = codec::Owned<detail::ResultOf<Callable, ItemOf<Items>>>;
};

/// What the host gets for an item.
template <class Items, class Function, class Flag,
          class Result = typename Signature<Items, Function>::Result>
using Delivered = std::conditional_t<std::is_same_v<Flag, Unnamed>, Result, Expected<Result>>;

template <class Items, class Function, class Flag, class Callback>
class TypedJob final : public Job {
  using Item = ItemOf<Items>;
  using Result = typename Signature<Items, Function>::Result;
  using Given = Delivered<Items, Function, Flag>;

 public:
  TypedJob(Items& items, Function& function, Callback& callback)
      : Job({.item_type = codec::type_id<Item>(),
             .result_type = codec::type_id<Result>(),
             .item_size = codec::is_plain<Item> ? sizeof(Item) : 0,
             .is_stored = std::ranges::sized_range<Items> && lies_in_memory,
             .can_restart = collects && std::ranges::forward_range<Items>,
             .collects = collects}),
        items_(items),
        function_(function),
        callback_(callback) {}

  std::optional<std::uint64_t> start() override {
    std::optional<std::uint64_t> count;
    if constexpr (std::ranges::sized_range<Items>) count = std::ranges::size(items_);
    if constexpr (collects) callback_.expect(count.value_or(0));
    next_.emplace(std::ranges::begin(items_));
    was_read_ = false;
    return count;
  }

  std::uint64_t read(codec::Writer& items, std::uint64_t most) override {
    std::uint64_t count = 0;
    for (; count < most && items.body().size() < full_batch; ++count) {
      // A lazy range may wait in its increment, so that is put off until the item is wanted.
      if (std::exchange(was_read_, false)) ++*next_;
      if (*next_ == std::ranges::end(items_)) break;
      write_item(items, **next_);
      was_read_ = true;
    }
    return count;
  }

  void deliver(std::uint64_t first, std::uint64_t count, codec::Reader& results) override {
    for (std::uint64_t index = first; index < first + count; ++index) {
      hand_out(index, Given(codec::decode<Result>(results)));
    }
  }

  void deliver([[maybe_unused]] const ItemError& error) override {
    if constexpr (!std::is_same_v<Given, Result>) hand_out(error.index(), Given(error));
  }

  void prepare() override { built_.emplace(function_); }

  void apply(codec::Reader& items, codec::Writer& results, Claims& claims) override {
    for (; claims.claim_next(); claims.finish(results)) {
      Item item = read_item(items);
      codec::encode(results, detail::hand_over(built_->function, item));
    }
  }

 private:
  static constexpr bool collects = std::is_same_v<Callback, Collector<Given>>;
  static constexpr bool lies_in_memory =
      std::ranges::contiguous_range<Items> || codec::detail::Sequence<std::remove_cvref_t<Items>>;

  static void write_item(codec::Writer& items, const std::ranges::range_value_t<Items>& item) {
    if constexpr (codec::is_plain<Item>) {
      codec::encode<Item, true>(items, item);
    } else {
      std::size_t start = items.body().size();
      std::uint64_t length = 0;
      items.put(length);
      codec::encode<std::ranges::range_value_t<Items>, true>(items, item);
      length = items.body().size() - start - sizeof length;
      std::memcpy(const_cast<std::byte*>(&items.body()[start]), &length, sizeof length);
    }
  }

  static Item read_item(codec::Reader& items) {
    if constexpr (codec::is_plain<Item>) {
      return codec::decode<Item>(items);
    } else {
      auto length = items.get<std::uint64_t>();
      codec::Reader own({items.take(length), length});
      Item item = codec::decode<Item>(own);
      own.expect_end();
      return item;
    }
  }

  void hand_out(std::uint64_t index, Given result) {
    if constexpr (std::is_invocable_v<Callback&, std::uint64_t, Given> ||
                  std::is_invocable_v<Callback&, std::uint64_t, Given&>) {
      detail::hand_over(callback_, result, index);
    } else {
      static_assert(std::is_invocable_v<Callback&, Given> || std::is_invocable_v<Callback&, Given&>,
                    "granule::map calls callback(index, result) or callback(result). With "
                    "keep_going, the result is a granule::Expected.");
      detail::hand_over(callback_, result);
    }
  }

  Items& items_;
  Function& function_;
  Callback& callback_;
  std::optional<std::ranges::iterator_t<Items>> next_;
  bool was_read_ = false;
  std::optional<Built<std::remove_reference_t<Function>>> built_;
};

}  // namespace granule::mapping
