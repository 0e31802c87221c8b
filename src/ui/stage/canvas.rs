//! The canvas over the stage, on which whatever moves is drawn as a function of the state and the clock.

use super::geometry::{Geometry, Point};
use crate::explain::marks::KEY_COLOURS;
use crate::ui::browser::host;
use crate::ui::state::{State, use_frames};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};
use yew::prelude::*;

/// After the keys' colours and null's come these, which the style sheet also names `--key-N`.
pub const ANSWER: usize = KEY_COLOURS + 1;
pub const TOKEN: usize = KEY_COLOURS + 2;
const INK: usize = KEY_COLOURS + 3;

/// What one frame holds.
#[derive(Default)]
pub struct Frame {
    /// Squares, batched by colour.
    dots: [Vec<Point>; INK],
    labels: Vec<(Point, usize, String)>,
    /// Things appear where they are going.
    pub is_still: bool,
}

impl Frame {
    #[inline]
    pub fn dot(&mut self, at: Point, colour: usize) {
        self.dots[colour].push(at);
    }

    pub fn label(&mut self, at: Point, colour: usize, text: String) {
        self.labels.push((at, colour, text));
    }

    fn count(&self) -> usize {
        self.dots.iter().map(Vec::len).sum::<usize>() + self.labels.len()
    }
}

struct Painter {
    canvas: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
    colours: Vec<String>,
    font: String,
    frame: Frame,
}

impl Painter {
    fn on(canvas: HtmlCanvasElement) -> Option<Self> {
        let style = gloo::utils::window().get_computed_style(&canvas).ok()??;
        let property = |name: &str| style.get_property_value(name).unwrap_or_default();
        let colours = (0..=INK).map(|colour| property(&format!("--key-{colour}"))).collect();
        let frame = Frame { is_still: host::prefers_reduced_motion(), ..Frame::default() };
        Some(Self {
            context: canvas.get_context("2d").ok()??.unchecked_into(),
            canvas,
            colours,
            font: property("font-family"),
            frame,
        })
    }

    fn paint(&self, geometry: &Geometry) -> Option<()> {
        let (context, scale, em) = (&self.context, gloo::utils::window().device_pixel_ratio(), f64::from(geometry.em));
        let [width, height] = [geometry.width, geometry.height].map(|length| (f64::from(length) * scale) as u32);
        if (self.canvas.width(), self.canvas.height()) != (width, height) {
            self.canvas.set_width(width);
            self.canvas.set_height(height);
        }
        context.set_transform(scale, 0.0, 0.0, scale, 0.0, 0.0).ok()?;
        context.clear_rect(0.0, 0.0, geometry.width.into(), geometry.height.into());
        let size = match self.frame.count() {
            ..300 => 0.7 * em,
            300..2000 => 0.36 * em,
            _ => 0.25 * em,
        };
        let size = size.round();
        for (dots, colour) in self.frame.dots.iter().zip(&self.colours).filter(|(dots, _)| !dots.is_empty()) {
            context.set_fill_style_str(colour);
            dots.iter().for_each(|at| {
                context.fill_rect(f64::from(at.x) - size / 2.0, f64::from(at.y) - size / 2.0, size, size)
            });
        }
        self.frame.labels.iter().try_for_each(|(at, colour, text)| self.paint_label(*at, *colour, text, em))
    }

    fn paint_label(&self, at: Point, colour: usize, text: &str, em: f64) -> Option<()> {
        let context = &self.context;
        context.set_font(&format!("700 {}px {}", (0.95 * em) as u32, self.font));
        context.set_text_align("center");
        context.set_text_baseline("middle");
        let (x, y, width) =
            (f64::from(at.x), f64::from(at.y), (context.measure_text(text).ok()?.width() + em).max(1.9 * em));
        context.set_fill_style_str(&self.colours[colour]);
        context.begin_path();
        context.round_rect_with_f64(x - width / 2.0, y - 0.75 * em, width, 1.5 * em, 0.4 * em).ok()?;
        context.fill();
        context.set_fill_style_str(&self.colours[INK]);
        context.fill_text(text, x, y + 1.0).ok()
    }
}

/// Says what is to be drawn in one frame.
type Compose = dyn Fn(&State, &mut Frame);

/// `compose` fills each frame. The result is the canvas, to be put into the element that was measured.
#[hook]
pub fn use_canvas(geometry: Rc<Geometry>, compose: Box<Compose>) -> Html {
    let element = use_node_ref();
    let painter = use_mut_ref(|| None::<Painter>);
    let canvas = element.clone();
    use_frames(Box::new(move |state| {
        let mut painter = painter.borrow_mut();
        *painter = painter.take().or_else(|| Painter::on(canvas.cast()?));
        let Some(painter) = &mut *painter else { return false };
        let was_empty = painter.frame.count() == 0;
        painter.frame.dots.iter_mut().for_each(Vec::clear);
        painter.frame.labels.clear();
        if !state.clock.has_landed {
            compose(state, &mut painter.frame);
        }
        if !was_empty || painter.frame.count() > 0 {
            painter.paint(&geometry);
        }
        painter.frame.count() > 0
    }));
    html! { <canvas ref={element} aria-hidden="true" /> }
}
