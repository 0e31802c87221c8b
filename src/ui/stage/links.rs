//! The way to a producer's forms, wherever the stage shows it.

use crate::explain::Subject;
use crate::sim::ProducerId;
use crate::ui::components::{Pick, use_attention};
use crate::words::tr;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ProducerLinksProps {
    pub id: ProducerId,
}

#[component]
pub fn ProducerLinks(&ProducerLinksProps { id }: &ProducerLinksProps) -> Html {
    let attention = use_attention();
    let class = |spots: &[&str]| classes!("quiet", attention.spot(spots));
    html! {
        <div class="links">
            <Pick class={class(&["traffic"])} subject={Subject::Traffic(id)}>{ tr!("traffic") }</Pick>
            <Pick class={class(&["more", "settings"])} subject={Subject::Producer(id)}>{ tr!("more") }</Pick>
        </div>
    }
}
