//! The page's one Yew component: a region that is a function of the [`Lab`].
//!
//! Every region renders after a change by the user. While the clock runs, each also renders at its own pace.

use super::lab::{self, Lab};
use super::{dom::El, host};
use std::cell::{Cell, RefCell};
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

/// A region rests this many times as long as it took to render, so that a crowded stage leaves time for frames.
const REST: f64 = 5.0;

thread_local! {
    static MOUNTED: RefCell<Vec<(usize, Scope<Region>)>> = RefCell::default();
    static CREATED: Cell<usize> = const { Cell::new(0) };
}

/// Renders every region or, for a tick of the clock, those that are due.
pub fn publish(tick: bool) {
    MOUNTED.with_borrow(|mounted| mounted.iter().for_each(|(_, scope)| scope.send_message(tick)));
}

pub struct Region {
    id: usize,
    began_at: Cell<f64>,
    due_at: f64,
}

impl Component for Region {
    type Message = bool;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let id = CREATED.replace(CREATED.get() + 1);
        MOUNTED.with_borrow_mut(|mounted| mounted.push((id, context.link().clone())));
        Self { id, began_at: Cell::default(), due_at: 0.0 }
    }

    fn update(&mut self, _: &Context<Self>, tick: bool) -> bool {
        !tick || host::now() >= self.due_at
    }

    fn view(&self, context: &Context<Self>) -> Html {
        self.began_at.set(host::now());
        lab::read(context.props().view).into()
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        context.props().after.inspect(|after| after());
        let least = match context.props().pace {
            Pace::Still => f64::INFINITY,
            Pace::Slow => 250.0,
            Pace::Fast => 0.0,
        };
        let now = host::now();
        self.due_at = now + (REST * (now - self.began_at.get())).max(least);
    }

    fn destroy(&mut self, _: &Context<Self>) {
        MOUNTED.with_borrow_mut(|mounted| mounted.retain(|(id, _)| *id != self.id));
    }
}
