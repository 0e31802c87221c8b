//! Partitions as lanes.

use crate::explain::Subject;
use crate::explain::marks::Tone;
use crate::explain::overview::lanes::{Cursor, Lane, Lanes, Section, Size, Track};
use crate::sim::PartitionId;
use crate::ui::components::{Pick, RecordChip, badge, owner_class, percent, remark, use_attention};
use crate::ui::stage::geometry::Anchor;
use crate::words::Text;
use std::rc::Rc;
use yew::prelude::*;

/// A chip with its gap, in multiples of the font size. The style sheet calls it `--slot`.
pub const SLOT: f32 = 4.6;

#[derive(Properties, PartialEq)]
pub struct LaneListProps {
    pub lanes: Lanes,
    /// Where the record being typed would go.
    pub target: Option<PartitionId>,
}

#[component]
pub fn LaneList(LaneListProps { lanes, target }: &LaneListProps) -> Html {
    let attention = use_attention();
    let section = |Section { subject, name, detail, lanes }: &Section| {
        let lane = |lane: &Rc<Lane>| {
            html! { <LaneView key={lane.id.0} lane={lane.clone()} is_target={*target == Some(lane.id)} /> }
        };
        html! {
            <>
                <h2>
                    if let Some(subject) = *subject {
                        <Pick class={attention.class(subject)} {subject}>{ name }</Pick>
                    } else {
                        { name }
                    }
                    { remark(detail) }
                </h2>
                <>{ for lanes.iter().map(lane) }</>
            </>
        }
    };
    let class = classes!("lanes", (lanes.size == Size::Slim).then_some("slim"));
    html! { <div {class}>{ for lanes.sections.iter().map(section) }</div> }
}

#[derive(Properties, PartialEq)]
pub struct LaneViewProps {
    pub lane: Rc<Lane>,
    pub is_target: bool,
}

#[component]
pub fn LaneView(LaneViewProps { lane, is_target }: &LaneViewProps) -> Html {
    let (subject, attention) = (Subject::Partition(lane.id), use_attention());
    let class = classes!(
        "lane",
        attention.class(subject),
        is_target.then_some("target"),
        matches!(lane.track, Track::Bar { .. }).then_some("fast"),
        lane.note.as_ref().filter(|note| note.tone == Tone::Bad).map(|_| "trouble"),
        lane.count.as_ref().map(|_| "continued"),
        lane.tint.map(owner_class),
    );
    let cursor = |row: usize, Cursor { position, is_earlier, letter, commit, title }: &Cursor, all: &[Cursor]| {
        let beside = all[..row].iter().filter(|other| other.position == *position).count();
        let style =
            format!("--from:{};--to:{position};--row:{};--beside:{beside}", commit.unwrap_or(*position), row.min(1));
        let class = classes!("cursor", commit.map(|_| "ahead"), is_earlier.then_some("earlier"));
        html! { <i {class} {style} title={title.clone()} data-letter={letter.clone()} /> }
    };
    let track = match &lane.track {
        Track::Chips { chips, cursors } => html! {
            <>
                <>{ for chips.iter().map(|chip| html! { <RecordChip key={chip.offset} chip={chip.clone()} /> }) }</>
                if *is_target { <i class="next" /> }
                { for cursors.iter().enumerate().map(|(row, own)| cursor(row, own, cursors)) }
            </>
        },
        Track::Bar { length, read } => html! {
            <>
                <i class="bar unread" style={format!("width:{}", percent(*length))} />
                <i class="bar" style={format!("width:{}", percent(*read))} />
            </>
        },
    };
    html! {
        <div class="berth">
            <div {class} data-anchor={Anchor::Lane(lane.id)}>
                <Pick class="name" {subject} label={Text::from(lane.title.as_str())}>{ &lane.name }</Pick>
                <div class="track" data-anchor={Anchor::Track(lane.id)}>{ track }</div>
                <div class="tally">
                    if let Some(note) = &lane.note { { remark(note) } }
                    if let Some(count) = &lane.count { <span class="count">{ count }</span> }
                </div>
                <div class="readers">
                    { for lane.readers.iter().map(badge) }
                    if lane.more_readers > 0 { <span>{ "+" }{ lane.more_readers }</span> }
                </div>
            </div>
        </div>
    }
}
