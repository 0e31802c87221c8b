//! Inline icons.

use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Glyph {
    Back,
    Check,
    Close,
    Help,
    Logo,
    Pause,
    Play,
    Previous,
    QrCode,
    Redo,
    Sliders,
    Timer,
    Undo,
}

pub fn icon(glyph: Glyph) -> Html {
    let path = match glyph {
        Glyph::Back => "M18 6l-8 6 8 6zM6 6v12",
        Glyph::Check => "M5 12.5l5 5L19 7",
        Glyph::Close => "M6 6l12 12M18 6L6 18",
        Glyph::Help => {
            "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 17.5v.1M12 22a10 10 0 1 0 0-20 10 10 0 0 0 0 20z"
        }
        Glyph::Logo => "M3 5h12M3 12h18M3 19h8",
        Glyph::Pause => "M8.5 6v12M15.5 6v12",
        Glyph::Play => "M8.5 6v12l10-6z",
        Glyph::Previous => "M15 5l-7 7 7 7",
        Glyph::QrCode => "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2M20 14v6h-6",
        Glyph::Redo => "M15 14l5-5-5-5M20 9H10a6 6 0 0 0 0 12h3",
        Glyph::Sliders => "M4 7h16M4 17h16M9 4v6M15 14v6",
        Glyph::Timer => "M12 21a8 8 0 1 0 0-16 8 8 0 0 0 0 16zM12 9v4l2.5 2M9.5 2h5",
        Glyph::Undo => "M9 14L4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
    };
    html! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d={path} /></svg> }
}
