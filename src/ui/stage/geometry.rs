//! Where the browser has laid out the things that wires and records run between.

use crate::explain::marks::Room;
use crate::sim::{BrokerId, ConsumerId, GroupId, PartitionId, ProducerId, TopicId};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::html::IntoPropValue;
use yew::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    /// Part of the way along a curve that leaves and arrives level.
    #[inline]
    pub fn bend(self, to: Self, t: f32) -> Self {
        Self { x: self.x + (to.x - self.x) * t, y: self.y + (to.y - self.y) * t * t * (3.0 - 2.0 * t) }
    }

    /// The same curve, as an SVG path.
    pub fn path_to(self, to: Self) -> String {
        let [x0, y0, x1, y1] = [self.x, self.y, to.x, to.y].map(|coordinate| coordinate.round() as i32);
        format!("M{x0} {y0}C{} {y0} {} {y1} {x1} {y1}", (2 * x0 + x1) / 3, (x0 + 2 * x1) / 3)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    /// At these shares of its width and height.
    pub fn at(self, across: f32, down: f32) -> Point {
        Point { x: self.left + across * self.width, y: self.top + down * self.height }
    }
}

/// The value of an element's `data-anchor`.
#[derive(Clone, Copy)]
pub enum Anchor {
    Partitioner(ProducerId),
    Topic(TopicId),
    Lane(PartitionId),
    Track(PartitionId),
    Broker(BrokerId),
    Group(GroupId),
    Consumer(GroupId, ConsumerId),
}

impl Anchor {
    fn code(self) -> u32 {
        let (kind, index) = match self {
            Self::Partitioner(id) => (0, id.index()),
            Self::Topic(id) => (1, id.index()),
            Self::Lane(id) => (2, id.index()),
            Self::Track(id) => (3, id.index()),
            Self::Broker(id) => (4, id.index()),
            Self::Group(id) => (5, id.index()),
            Self::Consumer(group, id) => (6 + group.index(), id.index()),
        };
        (kind << 16 | index) as u32
    }
}

impl From<Anchor> for AttrValue {
    fn from(anchor: Anchor) -> Self {
        anchor.code().to_string().into()
    }
}

impl IntoPropValue<Option<AttrValue>> for Anchor {
    fn into_prop_value(self) -> Option<AttrValue> {
        Some(self.into())
    }
}

/// In pixels, from the corner of the element that holds the anchors.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    pub width: f32,
    pub height: f32,
    /// The font size.
    pub em: f32,
    anchors: Vec<(u32, Rect)>,
}

impl Geometry {
    fn measure(frame: &Element) -> Option<Self> {
        let (corner, elements) = (frame.get_bounding_client_rect(), frame.query_selector_all("[data-anchor]").ok()?);
        let place = |element: Element| {
            let rect = element.get_bounding_client_rect();
            let sides = [rect.left() - corner.left(), rect.top() - corner.top(), rect.width(), rect.height()];
            let [left, top, width, height] = sides.map(|length| length.round() as f32);
            Some((element.get_attribute("data-anchor")?.parse().ok()?, Rect { left, top, width, height }))
        };
        let mut anchors: Vec<_> =
            (0..elements.length()).filter_map(|index| place(elements.get(index)?.unchecked_into())).collect();
        anchors.sort_by_cached_key(|&(code, _)| i64::from(code));
        Some(Self { width: corner.width() as f32, height: corner.height() as f32, em: font_size(frame)?, anchors })
    }

    pub fn get(&self, anchor: Anchor) -> Option<Rect> {
        self.anchors.binary_search_by_key(&anchor.code(), |&(code, _)| code).ok().map(|place| self.anchors[place].1)
    }
}

fn font_size(element: &Element) -> Option<f32> {
    let size = gloo::utils::window().get_computed_style(element).ok()??.get_property_value("font-size").ok()?;
    Some(js_sys::parse_float(&size) as f32)
}

/// Calls back once the element is in the page, and whenever its size changes.
#[hook]
fn use_resize(element: NodeRef, resized: Callback<Element>) {
    use_effect_with(element, move |element| {
        let element = element.cast::<Element>().unwrap_throw();
        resized.emit(element.clone());
        let observed = element.clone();
        let closure = Closure::<dyn Fn()>::new(move || resized.emit(observed.clone()));
        let observer = ResizeObserver::new(closure.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(&element);
        move || {
            observer.disconnect();
            drop(closure);
        }
    });
}

#[hook]
pub fn use_room(element: NodeRef, is_fitted: bool) -> Room {
    let room = use_state_eq(Room::default);
    let set = room.setter();
    let measure = move |element: Element| {
        let em = font_size(&element).unwrap_or(14.0);
        let [width, height] = [element.client_width(), element.client_height()].map(|pixels| pixels as f32 / em);
        set.set(Room { width, height, grows: false });
    };
    use_resize(element, measure.into());
    // Stacked, the stage is as tall as what is on it, unless it has to fit.
    if room.is_narrow() && !is_fitted { Room { height: Room::default().height, grows: true, ..*room } } else { *room }
}

/// The anchors in `frame`, measured after each render of the calling component.
#[hook]
pub fn use_geometry(frame: NodeRef) -> Rc<Geometry> {
    let geometry = use_state_eq(Rc::<Geometry>::default);
    let set = geometry.setter();
    let measure = Callback::from(move |frame: Element| set.set(Geometry::measure(&frame).unwrap_or_default().into()));
    use_resize(frame.clone(), measure.clone());
    use_effect(move || frame.cast::<Element>().into_iter().for_each(|frame| measure.emit(frame)));
    (*geometry).clone()
}
