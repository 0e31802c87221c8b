//! Where the browser has laid out the things that lines and records run between.

use crate::sim::{ConsumerId, GroupId, PartitionId, ProducerId};
use crate::ui::{clock, host, lab, region};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::Element;

const SLOT_WIDTH: f32 = 3.65;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Rect {
    pub left: f32,
    pub right: f32,
    /// The vertical middle.
    pub y: f32,
    pub height: f32,
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Producer(ProducerId),
    Lane(PartitionId),
    Track(PartitionId),
    Consumer(GroupId, ConsumerId),
}

impl Anchor {
    /// A table and a place in it.
    fn slot(self) -> (usize, usize) {
        match self {
            Self::Producer(id) => (0, id.index()),
            Self::Lane(id) => (1, id.index()),
            Self::Track(id) => (2, id.index()),
            Self::Consumer(group, id) => (3 + group.index(), id.index()),
        }
    }

    /// For an element's `data-anchor`.
    pub fn name(self) -> String {
        let (table, place) = self.slot();
        (table << 16 | place).to_string()
    }
}

#[derive(Default, PartialEq)]
pub struct Geometry {
    pub width: f32,
    pub height: f32,
    pub pixel_ratio: f32,
    /// The stage's font size.
    pub em: f32,
    pub reduced_motion: bool,
    tables: Vec<Vec<Option<Rect>>>,
}

impl Geometry {
    #[inline]
    pub fn get(&self, anchor: Anchor) -> Option<Rect> {
        let (table, place) = anchor.slot();
        *self.tables.get(table)?.get(place)?
    }

    /// How many records fit in a lane.
    pub fn slots(&self) -> i64 {
        let track = self.tables.get(2).and_then(|tracks| tracks.iter().flatten().next());
        track.map_or(6, |track| ((track.right - track.left) / (SLOT_WIDTH * self.em)) as i64).clamp(2, 14)
    }
}

thread_local! {
    pub static GEOMETRY: RefCell<Geometry> = RefCell::default();
    static OBSERVER: Option<web_sys::ResizeObserver> =
        web_sys::ResizeObserver::new(Closure::<dyn Fn()>::new(measure).into_js_value().unchecked_ref()).ok();
}

/// Runs after the stage renders and when it changes size.
pub fn measure() {
    let Some(stage) = host::find(".stage") else { return };
    if !stage.has_attribute("data-observed") && stage.set_attribute("data-observed", "").is_ok() {
        OBSERVER.with(|observer| observer.iter().for_each(|observer| observer.observe(&stage)));
    }
    let frame = stage.get_bounding_client_rect();
    let mut geometry = Geometry {
        width: frame.width() as f32,
        height: frame.height() as f32,
        pixel_ratio: host::window().device_pixel_ratio() as f32,
        em: font_size(&stage).unwrap_or(14.0),
        reduced_motion: host::media("(prefers-reduced-motion: reduce)"),
        tables: Vec::new(),
    };
    let Ok(anchors) = stage.query_selector_all("[data-anchor]") else { return };
    for element in (0..anchors.length()).filter_map(|index| anchors.get(index)).map(JsCast::unchecked_into::<Element>) {
        let name: usize = element.get_attribute("data-anchor").and_then(|name| name.parse().ok()).unwrap_or(0);
        let (table, place, rect) = (name >> 16, name & 0xffff, element.get_bounding_client_rect());
        geometry.tables.resize(geometry.tables.len().max(table + 1), Vec::new());
        let table = &mut geometry.tables[table];
        table.resize(table.len().max(place + 1), None);
        let (left, top, height) =
            ((rect.left() - frame.left()) as f32, (rect.top() - frame.top()) as f32, rect.height() as f32);
        table[place] = Some(Rect {
            left: left.round(),
            right: (left + rect.width() as f32).round(),
            y: (top + height / 2.0).round(),
            height: height.round(),
        });
    }
    if GEOMETRY.with_borrow(|old| *old != geometry) {
        GEOMETRY.set(geometry);
        // While the clock runs, the next tick draws the lines.
        region::publish(!lab::read(|lab| lab.pace.resting));
        clock::wake();
    }
}

fn font_size(element: &Element) -> Option<f32> {
    let size = host::window().get_computed_style(element).ok()??.get_property_value("font-size").ok()?;
    Some(js_sys::parse_float(&size) as f32)
}
