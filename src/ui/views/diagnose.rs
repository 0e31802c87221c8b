//! The heading that Your group and Your keys share.

use crate::ui::components::{Tabs, hint};
use crate::ui::state::{Action, View, use_dispatch};
use crate::words::{self, Text, tr};
use yew::prelude::*;

const VIEWS: [View; 2] = [View::Group, View::Keys];

#[derive(Properties, PartialEq)]
pub struct HeadingProps {
    pub view: View,
    pub intro: Text,
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Heading(HeadingProps { view, intro, children }: &HeadingProps) -> Html {
    let names: Vec<_> = VIEWS.iter().map(|view| words::named("view", view.name())).collect();
    let onchoose = use_dispatch().with(|index: usize| Action::Show(VIEWS[index]));
    html! {
        <header class="diagnose">
            <h2 class="unseen">{ words::named("view", view.name()) }</h2>
            <Tabs label={tr!("view-diagnose")} {names} chosen={usize::from(*view == View::Keys)} {onchoose} />
            { hint(intro.clone()) }
            { children.clone() }
        </header>
    }
}
