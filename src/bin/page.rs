//! The page. The build splits it into `page.wasm` and `views.wasm`.

use partition_lab::ui::views::later::{Loader, Section};
use wasm_split_helpers::{SplitLoaderError, wasm_split};

#[wasm_split(views, fallible)]
fn view(section: Section) -> Result<yew::Html, SplitLoaderError> {
    Ok(section.view())
}

fn main() {
    partition_lab::ui::start(Loader::from(|section| Box::pin(async move { view(section).await.ok() }) as _));
}
