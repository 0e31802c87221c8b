//! A seeded random stream that gives the same draws on every platform.

use rand_core::Rng;

#[derive(Clone, Debug)]
pub struct Random(rand_pcg::Pcg32);

impl Random {
    /// Components that share a seed draw independently when their `stream` differs.
    pub fn new(seed: u32, stream: u32) -> Self {
        Self(rand_pcg::Pcg32::new(u64::from(seed).wrapping_mul(0x9e37_79b9_7f4a_7c15), stream.into()))
    }

    pub fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// A number in `0..bound`, or 0 if that is empty.
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.bits()) * u64::from(bound)) >> 32) as u32
    }
}
