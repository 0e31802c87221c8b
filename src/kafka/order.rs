//! Sorting, in one place, so that the page carries one copy of the algorithm.

use std::cmp::Ordering;

/// A stable sort.
pub fn sort_by(items: &mut [u32], order: &dyn Fn(u32, u32) -> Ordering) {
    items.sort_by(|&a, &b| order(a, b));
}

pub fn sort(items: &mut [u32]) {
    sort_by(items, &|a, b| a.cmp(&b));
}

/// The indexes below `count`, in that order.
pub fn sorted(count: usize, order: &dyn Fn(u32, u32) -> Ordering) -> Vec<u32> {
    let mut items: Vec<u32> = (0..count as u32).collect();
    sort_by(&mut items, order);
    items
}
