//! Draws the records in flight, batched by colour.

use super::geometry::{Anchor, GEOMETRY, Geometry};
use crate::explain::picture;
use crate::explain::picture::{Flight, Leg};
use crate::sim::{KeyId, PartitionId, Sim};
use crate::ui::lab::Lab;
use crate::ui::widgets::COLOURS;
use crate::ui::{host, words};
use std::cell::RefCell;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

/// Up to this many records carry their key as a label.
const MOST_LABELS: usize = 24;

#[derive(Default)]
struct Painter {
    target: Option<(HtmlCanvasElement, CanvasRenderingContext2d)>,
    /// Centres by colour, as x and y in turn.
    batches: [Vec<f32>; COLOURS.len()],
    labels: Vec<(f32, f32, KeyId)>,
    drawn: usize,
}

thread_local! {
    static PAINTER: RefCell<Painter> = RefCell::default();
}

/// Returns how many records are in flight.
pub fn draw(lab: &Lab) -> usize {
    PAINTER.with_borrow_mut(|painter| GEOMETRY.with_borrow(|geometry| painter.draw(lab.sim(), geometry)))
}

/// The place in a lane where the last `slots` records are laid out.
struct LaneEnd {
    partition: Option<PartitionId>,
    first: i64,
}

impl Painter {
    fn draw(&mut self, sim: &Sim, geometry: &Geometry) -> usize {
        self.batches.iter_mut().for_each(Vec::clear);
        self.labels.clear();
        let (slots, mut count) = (geometry.slots(), 0);
        let mut lane = LaneEnd { partition: None, first: 0 };
        picture::for_each_flight(sim, |flight| {
            if lane.partition.replace(flight.partition) != Some(flight.partition) {
                lane.first = super::lanes::first_shown(sim, flight.partition, slots);
            }
            count += 1;
            let Some((x, y)) = place(&flight, (flight.offset - lane.first).clamp(0, slots - 1), slots, geometry) else {
                return;
            };
            let key = flight.record.map_or(KeyId::NULL, |record| record.key);
            self.batches[picture::colour(key)].extend([x, y]);
            if count <= MOST_LABELS && flight.record.is_some() {
                self.labels.push((x, y, key));
            }
        });
        if count > 0 || self.drawn > 0 {
            self.paint(sim, geometry, count);
        }
        self.drawn = count;
        count
    }

    fn paint(&mut self, sim: &Sim, geometry: &Geometry, count: usize) -> Option<()> {
        if self.target.as_ref().is_none_or(|(canvas, _)| !canvas.is_connected()) {
            let canvas: HtmlCanvasElement = host::find(".stage canvas")?.unchecked_into();
            let context = canvas.get_context("2d").ok()??.unchecked_into();
            self.target = Some((canvas, context));
        }
        let (canvas, context) = self.target.as_ref()?;
        let scale = f64::from(geometry.pixel_ratio);
        let (width, height) = ((f64::from(geometry.width) * scale) as u32, (f64::from(geometry.height) * scale) as u32);
        if (canvas.width(), canvas.height()) != (width, height) {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        context.set_transform(scale, 0.0, 0.0, scale, 0.0, 0.0).ok()?;
        context.clear_rect(0.0, 0.0, geometry.width.into(), geometry.height.into());
        let em = f64::from(geometry.em);
        if count <= MOST_LABELS && self.labels.len() == count {
            context.set_font(&format!("600 {}px system-ui, sans-serif", (em * 0.95) as u32));
            context.set_text_align("center");
            context.set_text_baseline("middle");
            for &(x, y, key) in &self.labels {
                let label = words::label(sim.world.texts.key(key).map(|key| key.text.as_str()));
                let (x, y, width) =
                    (f64::from(x), f64::from(y), (context.measure_text(&label).ok()?.width() + em).max(2.0 * em));
                context.set_fill_style_str(COLOURS[picture::colour(key)]);
                context.begin_path();
                context.round_rect_with_f64(x - width / 2.0, y - 0.9 * em, width, 1.8 * em, 5.0).ok()?;
                context.fill();
                context.set_fill_style_str("#14181f");
                context.fill_text(&label, x, y + 1.0).ok()?;
            }
            return Some(());
        }
        let size = (em
            * if count < 300 {
                0.65
            } else if count < 2000 {
                0.36
            } else {
                0.25
            })
        .round();
        for (batch, colour) in self.batches.iter().zip(COLOURS).filter(|(batch, _)| !batch.is_empty()) {
            context.set_fill_style_str(colour);
            for centre in batch.chunks_exact(2) {
                context.fill_rect(f64::from(centre[0]) - size / 2.0, f64::from(centre[1]) - size / 2.0, size, size);
            }
        }
        Some(())
    }
}

/// A record flies level inside its lane, and along the same curve as the ownership lines outside it.
#[inline]
fn place(flight: &Flight, slot: i64, slots: i64, geometry: &Geometry) -> Option<(f32, f32)> {
    let lane = geometry.get(Anchor::Lane(flight.partition))?;
    let track = geometry.get(Anchor::Track(flight.partition));
    let rest = track
        .map_or((lane.left + lane.right) / 2.0, |t| t.left + (t.right - t.left) * (slot as f32 + 0.5) / slots as f32);
    // Two numbers in -0.5..0.5 that stay with the record, so that records sent together fan out.
    let noise = (flight.offset as u32 ^ u32::from(flight.partition.0) << 20).wrapping_mul(0x9e37_79b9);
    let (across, ahead) = ((noise >> 16) as f32 / 65_536.0 - 0.5, (noise >> 6 & 0x3ff) as f32 / 1024.0 - 0.5);
    let t = if geometry.reduced_motion { 1.0 } else { flight.progress };
    let arc = 4.0 * t * (1.0 - t);
    let t = t + 0.12 * ahead * arc;
    let (from, to, bend) = match flight.leg {
        Leg::ToLog(producer) => {
            let source = geometry.get(Anchor::Producer(producer))?;
            let stacked = source.right > lane.left;
            let start = if stacked { (source.left + geometry.em, source.y) } else { (source.right, source.y) };
            (start, (rest, lane.y), (start.0, if stacked { rest } else { lane.left }))
        }
        Leg::ToConsumer(group, consumer) => {
            let card = geometry.get(Anchor::Consumer(group, consumer))?;
            ((rest, lane.y), (card.left, card.y), (lane.right, card.left))
        }
    };
    let x = from.0 + (to.0 - from.0) * t;
    let along = if bend.1 > bend.0 { ((x - bend.0) / (bend.1 - bend.0)).clamp(0.0, 1.0) } else { t };
    Some((x, from.1 + (to.1 - from.1) * along * along * (3.0 - 2.0 * along) + across * arc * lane.height * 0.6))
}
