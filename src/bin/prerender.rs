//! Prints the first screen in every language, as a JSON list of tags with their HTML. `tools/build.js` runs it.

use partition_lab::{ui, words};

fn main() -> std::io::Result<()> {
    let screens = words::LANGUAGES.iter().map(|language| Ok((language.tag, ui::first_screen(language.tag)?)));
    println!("{}", serde_json::json!(screens.collect::<std::io::Result<Vec<_>>>()?));
    Ok(())
}
