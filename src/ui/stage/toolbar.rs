//! Above the stage: which view of it, and either its colouring or what a close-up is about.

use crate::explain::Subject;
use crate::explain::close_up::Lens;
use crate::explain::marks::Colouring;
use crate::ui::components::{Options, Select, Tabs};
use crate::ui::state::{Action, State, use_dispatch, use_select};
use crate::words::{self, Text, tr};
use yew::prelude::*;

/// What a close-up could be about, and what it is about.
fn subjects(state: &State) -> (Vec<(Subject, String)>, Option<Subject>) {
    let (sim, cluster) = (state.sim(), &state.sim().world.cluster);
    match state.staging.lens {
        Lens::Overview => (Vec::new(), None),
        Lens::Producer => (
            sim.live_producers().map(|producer| (Subject::Producer(producer.id), producer.name.clone())).collect(),
            state.producer().map(|producer| Subject::Producer(producer.id)),
        ),
        Lens::Replicas => (
            cluster.live_partitions().map(|id| (Subject::Partition(id), cluster.list(&[id]))).collect(),
            state.partition().map(Subject::Partition),
        ),
        Lens::Group => (
            sim.live_groups().map(|group| (Subject::Group(group.id), group.name.clone())).collect(),
            state.group().map(|group| Subject::Group(group.id)),
        ),
    }
}

#[component]
pub fn Toolbar() -> Html {
    let dispatch = use_dispatch();
    let (lens, colouring) = *use_select(|state| (state.staging.lens, state.staging.colouring));
    let about = use_select(subjects);
    let names =
        |family: &str, names: &[&str]| names.iter().map(|name| words::named(family, name)).collect::<Vec<Text>>();
    let (choices, current) = &*about;
    let chosen = choices.iter().find(|(subject, _)| Some(*subject) == *current).map(|(_, name)| name.clone());
    let options = choices.iter().map(|(_, name)| (name.clone(), name.as_str().into())).collect::<Options>();
    let (about, turn) = (about.clone(), dispatch.clone());
    let onchange = move |chosen: String| {
        about.0.iter().filter(|(_, name)| *name == chosen).for_each(|&(subject, _)| turn.send(Action::Focus(subject)));
    };
    html! {
        <div class="toolbar">
            <Tabs
                label={tr!("lenses")}
                names={names("lens", Lens::NAMES)}
                chosen={lens as usize}
                onchoose={dispatch.with(|index: usize| Action::Look(Lens::ALL[index]))}
            />
            if lens == Lens::Overview {
                <div class="colouring">
                    <span>{ tr!("colour") }</span>
                    <Tabs
                        label={tr!("colour")}
                        names={names("colour", Colouring::NAMES)}
                        chosen={colouring as usize}
                        onchoose={dispatch.with(|index: usize| Action::Colour(Colouring::ALL[index]))}
                    />
                </div>
            } else if let Some(value) = chosen {
                <Select class="about" label={words::named("about", lens.name())} {options} {value} {onchange} />
            }
        </div>
    }
}
