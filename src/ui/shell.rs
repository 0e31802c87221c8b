//! The page's layout: the header, the current view and the notices.

use super::dom::{El, el};
use super::lab::{Lab, View};
use super::region::{Pace, region, region_then};
use super::widgets::{button, icon, icon_button};
use super::words::{self, m, t};
use super::{charts, compose, host, menus, opening, stage, transport, views, why};

pub fn view(lab: &Lab) -> El {
    let content = match lab.view {
        View::Playground => playground(lab),
        View::Lessons => views::lessons::shelf(lab),
        View::Compare => views::compare::view(lab),
        View::Keys => views::keys::view(lab),
    };
    el("div.app")
        .class_if(lab.presenting, "presenting")
        .class_if(lab.embedded, "embedded")
        .child(header(lab))
        .child(el("main").child(content.key(lab.view as usize)))
        .child(region(Pace::Fast, notices))
}

fn header(lab: &Lab) -> El {
    let brand = el("h1").child(icon("logo")).child("Partition Lab");
    if lab.embedded {
        let full = host::address().replace("embed=1", "embed=0") + &host::hash();
        let link = el("a").attr("href", full).attr("target", "_blank").attr("rel", "noopener").child(m!("open-full"));
        return el("header.top").child(brand).child(link);
    }
    let tab = |&view: &View| {
        let tab = button(words::named("view", view.name())).class("tab").click(move |lab| lab.show(view));
        if lab.view == view { tab.attr("aria-current", "page") } else { tab }
    };
    let tabs = el("nav").attr("aria-label", t!("views")).children(View::ALL.iter().map(tab));
    el("header.top").child(brand).child(tabs).child(menus::bar(lab))
}

fn playground(lab: &Lab) -> El {
    let story = lab.example.map(|name| {
        let text = el("p")
            .child(el("strong").child(words::named("example", name)))
            .child(" ")
            .child(words::named("story", name));
        el("div.story").child(text).child(icon_button("close", t!("dismiss")).click(|lab| lab.example = None))
    });
    let centre = el("div.centre")
        .maybe(story)
        .child(el("div.stage-frame").child(region_then(Pace::Fast, stage::view, Some(stage::measure))))
        .child(region(Pace::Slow, charts::view));
    el("div.playground")
        .maybe(lab.course.as_ref().map(|_| region(Pace::Slow, views::lessons::band)))
        .child(region(Pace::Slow, compose::view))
        .child(centre)
        .child(el("div.side").child(region(Pace::Slow, why::view)).child(region(Pace::Slow, why::journal)))
        .child(region(Pace::Fast, transport::view))
}

fn notices(lab: &Lab) -> El {
    let notice = lab.notice.as_ref().map(|notice| {
        let remedy = notice
            .remedy
            .clone()
            .map(|(label, commands)| button(label).click(move |lab| _ = lab.act_all(commands.clone())));
        el("div.notice")
            .class_if(notice.is_error, "error")
            .attr("role", if notice.is_error { "alert" } else { "status" })
            .child(el("div").child(el("p").child(notice.message.clone())).maybe(remedy))
            .child(icon_button("close", t!("dismiss")).click(|lab| lab.notice = None))
    });
    let seeking = (!lab.session.has_arrived()).then(|| (lab.sim().now(), lab.session.target()));
    let progress = lab.opening.as_ref().map(|opening| (opening.at, opening.target)).or(seeking).map(|(at, target)| {
        let bar = el("progress").attr("max", target.0.to_string()).attr("value", at.0.to_string());
        let text = t!("replaying", at = words::clock(at), target = words::clock(target));
        el("div.notice").child(el("label").child(text).child(bar)).child(button(m!("cancel")).click(opening::cancel))
    });
    el("aside.notices").attr("aria-label", t!("notices")).maybe(progress).maybe(notice)
}
