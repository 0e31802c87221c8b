//! Plays every lesson and example, makes lessons, and checks the message catalogues.

mod catalogues;
mod challenges;
mod course;
mod making;
