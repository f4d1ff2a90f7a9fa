//! Counts what the calling thread takes from the heap.

/// How many times `work` allocates.
pub fn during(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

#[test]
fn the_counter_counts() {
    assert_eq!(during(|| drop(std::hint::black_box(vec![1]))), 1);
}
