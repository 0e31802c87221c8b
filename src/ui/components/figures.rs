//! Bars, and rows of spans on an axis, for every view that draws them.

use super::{Pick, badge, key_class, owner_class, use_attention};
use crate::explain::charts::{Bar, Bars, Part};
use crate::explain::close_up::axis::Tick;
use crate::explain::close_up::tenures::{Row, Span};
use yew::prelude::*;

/// A share as a CSS length.
pub fn percent(share: impl Into<f64>) -> String {
    crate::words::percent(share.into().clamp(0.0, 1.0))
}

#[derive(Properties, PartialEq)]
pub struct BarChartProps {
    pub bars: Bars,
    #[prop_or_default]
    pub class: Classes,
}

#[component]
pub fn BarChart(BarChartProps { bars, class }: &BarChartProps) -> Html {
    let part = |Part { height, colour, label }: &Part| {
        html! { <i class={key_class(*colour)} style={format!("height:{}", percent(*height))}>{ label.clone() }</i> }
    };
    let bar = |Bar { partition, height, title, is_numbered, is_busiest, parts }: &Bar| {
        html! {
            <div class={is_busiest.then_some("busiest")} title={title.clone()}>
                <span style={format!("height:{}", percent(*height))}>{ for parts.iter().map(part) }</span>
                if *is_numbered { <small>{ partition }</small> }
            </div>
        }
    };
    html! {
        <div class={classes!("bars", class.clone())} role="img" aria-label={bars.name.clone()}>
            { for bars.bars.iter().map(bar) }
            <hr style={format!("bottom:{}", percent(bars.mean))} />
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct SpanRowProps {
    pub row: Row,
    /// Of the axis, in multiples of the font size.
    pub width: f32,
    /// Drawn over its spans.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn SpanRow(SpanRowProps { row, width, children }: &SpanRowProps) -> Html {
    let span = |Span { from, to, look, colour, labels }: &Span| {
        let label = labels.iter().find(|label| label.width() + 0.6 <= (to - from) * width);
        let style = format!("left:{};width:{}", percent(*from), percent(to - from));
        html! {
            <div class={classes!("span", look.name(), colour.map(owner_class))} {style} title={labels[0].clone()}>
                if let Some(label) = label { <span>{ label }</span> }
            </div>
        }
    };
    let attention = use_attention();
    let class = classes!("name", attention.class(row.subject));
    let name = html! { <>{ for row.badge.iter().map(badge) }<span>{ &row.name }</span></> };
    html! {
        <div class="span-row">
            <Pick {class} subject={row.subject}>{ name }</Pick>
            <div class="spans">{ for row.spans.iter().map(span) }{ children.clone() }</div>
        </div>
    }
}

pub fn ticks(ticks: &[Tick]) -> Html {
    let tick = |Tick { at, label }: &Tick| html! { <span style={format!("left:{}", percent(*at))}>{ label }</span> };
    html! { <div class="ticks">{ for ticks.iter().map(tick) }</div> }
}
