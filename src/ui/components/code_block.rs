//! Code or a tool's output, with a button that copies it.

use super::Scroller;
use crate::ui::state::use_dispatch;
use crate::words::{Text, tr};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct CodeBlockProps {
    pub title: &'static str,
    pub code: AttrValue,
}

#[component]
pub fn CodeBlock(CodeBlockProps { title, code }: &CodeBlockProps) -> Html {
    let onclick = use_dispatch().copy(code.clone());
    html! {
        <div class="code">
            <header>
                <strong>{ *title }</strong>
                <button type="button" class="small" aria-label={tr!("copy-what", what = title)} {onclick}>
                    { tr!("copy") }
                </button>
            </header>
            <Scroller label={Text::from(*title)}><pre>{ code }</pre></Scroller>
        </div>
    }
}
