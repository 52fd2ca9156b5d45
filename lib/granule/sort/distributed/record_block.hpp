// A block of plain records, which travel as their bytes.
#pragma once

#include <granule/sort/distributed/block.hpp>
#include <granule/sort/local/record_order.hpp>
#include <granule/sort/local/scratch.hpp>

namespace granule::sorting {

/// Sorts one rank's records stably, and charges for it.
void sort_records(const RecordOrder& order, Records records);

class RecordBlock final : public Block {
 public:
  RecordBlock(const RecordOrder& order, Records records, Signature signature = {})
      : order_(order),
        home_(records.data),
        records_(records),
        size_(order.record_size),
        signature_(signature) {}

  std::size_t size() const override { return records_.count; }
  std::size_t element_size() const override { return size_; }
  Signature signature() const override { return signature_; }
  bool sort_if_easy() override;
  void sort() override;
  void write_pivot(std::size_t index, codec::Writer& writer) const override;
  std::size_t count_before(codec::Reader& pivot, std::size_t begin, std::size_t end,
                           bool with_ties) override;
  void exchange_and_merge(Group& group, const Plan& plan) override;
  void commit() override;
  bool sort_by_shortcut(Group& group, const Shares& shares, bool all_sorted) override;

  /// Merges sorted parcels that lie one after another.
  void merge_parcels(const std::vector<Parcel>& parcels);

 private:
  void merge_runs(const std::vector<std::size_t>& starts);
  void trade_whole_blocks(Group& pair, const Shares& shares);

  const RecordOrder& order_;
  std::byte* home_;
  Records records_;  // At home, or else in one of `away_`.
  std::size_t size_;
  Signature signature_;
  bool sorted_ = false;
  std::array<Scratch, 2> away_;
  Scratch pivot_;
};

}  // namespace granule::sorting
