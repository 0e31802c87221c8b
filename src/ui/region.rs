//! The page's one Yew component: a region that is a function of the [`Lab`].
//!
//! Every region renders after a change by the user. While the clock runs, each also renders at its own pace.

use super::lab::{self, Lab};
use super::{dom::El, host};
use std::cell::RefCell;
use yew::html::Scope;
use yew::{Component, Context, Html, Properties, html};

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// Nothing in it depends on the clock.
    Still,
    Slow,
    Fast,
}

#[derive(Clone, Properties)]
pub struct Props {
    pub view: fn(&Lab) -> El,
    pub pace: Pace,
    /// Runs once the region is in the document.
    pub after: Option<fn()>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::fn_addr_eq(self.view, other.view)
    }
}

pub fn region(pace: Pace, view: fn(&Lab) -> El) -> Html {
    region_then(pace, view, None)
}

pub fn region_then(pace: Pace, view: fn(&Lab) -> El, after: Option<fn()>) -> Html {
    html! { <Region {view} {pace} {after} /> }
}

thread_local! {
    static MOUNTED: RefCell<(usize, Vec<(usize, Scope<Region>)>)> = RefCell::default();
}

/// Renders every region or, for a tick of the clock, those that are due.
pub fn publish(tick: bool) {
    MOUNTED.with_borrow(|(_, mounted)| mounted.iter().for_each(|(_, scope)| scope.send_message(tick)));
}

pub struct Region {
    id: usize,
    rendered_at: f64,
}

impl Component for Region {
    type Message = bool;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        MOUNTED.with_borrow_mut(|(id, mounted)| {
            *id += 1;
            mounted.push((*id, context.link().clone()));
            Self { id: *id, rendered_at: 0.0 }
        })
    }

    fn update(&mut self, context: &Context<Self>, tick: bool) -> bool {
        !tick
            || match context.props().pace {
                Pace::Still => false,
                Pace::Slow => host::now() - self.rendered_at > 250.0,
                Pace::Fast => true,
            }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        lab::read(context.props().view).into()
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        self.rendered_at = host::now();
        context.props().after.inspect(|after| after());
    }

    fn destroy(&mut self, _: &Context<Self>) {
        MOUNTED.with_borrow_mut(|(_, mounted)| mounted.retain(|(id, _)| *id != self.id));
    }
}
