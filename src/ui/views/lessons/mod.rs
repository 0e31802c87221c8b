//! Lessons: the [`Shelf`] that holds them, the [`Band`] that leads through one, and the [`Maker`].

mod band;
mod maker;
mod picture;
mod shelf;
mod step_form;

pub use band::Band;
pub use maker::Maker;
pub use shelf::Shelf;
