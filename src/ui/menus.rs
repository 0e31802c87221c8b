//! The header's menus: examples, sharing, presenting, shortcuts and the language.

use super::dom::{El, el};
use super::host::{self, Store};
use super::lab::{self, Lab, Menu, View};
use super::widgets::{self, button, file_button, hint, icon, icon_button, input, labelled};
use super::words::{self, LANGUAGES, m, t};
use super::worker::{self, Request};
use super::{opening, saving, shortcuts};

/// Chat tools and mail clients cut longer links.
const LONGEST_LINK: usize = 8000;

pub fn bar(lab: &Lab) -> El {
    let current = LANGUAGES.iter().position(|(tag, _)| *tag == words::language()).unwrap_or(0);
    let (tag, name) = LANGUAGES[(current + 1) % LANGUAGES.len()];
    el("div.tools")
        .child(menu(lab, Menu::Examples, button(m!("examples")).class("quiet").child(icon("down")), examples))
        .child(menu(lab, Menu::Share, button(m!("share")).class("quiet"), share))
        .child(icon_button("present", t!("present")).class("wide-only").click(Lab::toggle_presenting))
        .child(
            menu(lab, Menu::Shortcuts, icon_button("help", t!("shortcuts")), |_| shortcuts::sheet()).class("wide-only"),
        )
        .child(button(name).class("quiet").attr("lang", tag).click(move |_| switch_language(tag)))
}

fn menu(lab: &Lab, menu: Menu, trigger: El, content: fn(&Lab) -> El) -> El {
    let open = lab.menu == Some(menu);
    let trigger = trigger.state("aria-expanded", open).click(move |lab| {
        lab.menu = (!open).then_some(menu);
        if lab.menu == Some(Menu::Share) {
            make_link(lab);
        }
    });
    let backdrop = open.then(|| el("div.backdrop").click(|lab| lab.menu = None));
    el("div.menu").child(trigger).maybe(backdrop).maybe(open.then(|| content(lab).class("popup")))
}

fn examples(lab: &Lab) -> El {
    let item = |&(name, _): &(&'static str, _)| {
        button(words::named("example", name)).class("quiet").click(move |_| lab::attempt(opening::open_example(name)))
    };
    let last = lab.earlier_work.as_ref().map(|_| button(m!("open-last")).click(|_| lab::attempt(saving::open_last())));
    let files = el("div.row").child(file_button(m!("open-file"), opening::open_file)).maybe(last);
    el("div.examples").child(el("div.menu-list").children(opening::EXAMPLES.iter().map(item))).child(files)
}

/// Copies the link at once, unless the user has to be warned first.
fn make_link(lab: &mut Lab) {
    let scenario = lab.session.scenario();
    lab.link = None;
    lab::attempt(async move {
        let link = format!("{}#s={}", host::address(), worker::ask_text(&Request::Pack(scenario.to_json())).await?);
        lab::update(&mut |lab| lab.link = Some(link.clone()));
        if is_usable(&link) && !scenario.imported_keys {
            widgets::copy(link);
        }
        Ok(())
    });
}

fn is_usable(link: &str) -> bool {
    link.len() <= LONGEST_LINK && !host::is_offline_file()
}

fn share(lab: &Lab) -> El {
    let link = lab.link.clone().filter(|link| is_usable(link));
    let explanation = match link {
        Some(_) => m!("share-link"),
        None if host::is_offline_file() => m!("share-offline"),
        None if lab.link.is_none() => m!("share-making"),
        None => m!("share-too-long"),
    };
    let save = |lab: &mut Lab| host::download("scenario.json", &lab.session.scenario().to_json().into());
    let picture = |lab: &mut Lab| {
        lab.show(View::Playground);
        lab::attempt(async {
            host::breathe().await;
            host::save_picture().await.map_err(|error| m!("error-picture", detail = host::describe(&error)))
        });
    };
    let buttons = el("div.row")
        .maybe(
            link.clone()
                .map(|link| button(m!("copy-link")).class("primary").click(move |_| widgets::copy(link.clone()))),
        )
        .child(button(m!("save-file")).class_if(link.is_none(), "primary").click(save))
        .child(file_button(m!("open-file"), opening::open_file))
        .child(button(m!("save-picture")).click(picture));
    el("div.stack")
        .maybe(lab.session.scenario().imported_keys.then(|| el("p.warning").child(m!("share-imported"))))
        .child(hint(explanation))
        .maybe(link.map(|link| labelled(m!("link"), input("text").flag("readonly", true).value(&link))))
        .child(buttons)
}

fn switch_language(tag: &'static str) {
    Store::Browser.set("language", tag);
    if let Some(old) = host::query("lang") {
        host::replace_address(
            &(host::address().replace(&format!("lang={old}"), &format!("lang={tag}")) + &host::hash()),
        );
    }
    lab::attempt(async move {
        words::load(tag).await.map_err(|detail| m!("error-fetch", detail))?;
        lab::update(&mut |lab| lab.notice = None);
        Ok(())
    });
}

impl Lab {
    pub fn toggle_presenting(&mut self) {
        self.presenting = !self.presenting;
        self.show(View::Playground);
    }
}
