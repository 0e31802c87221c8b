//! The page.

fn main() {
    partition_lab::ui::start();
}
