//! Writes, into the given folder, the scenario that answers each lesson's prediction. `./dev record` plays them.

use partition_lab::lessons::Lesson;
use std::fs;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::args().nth(1).ok_or("name a folder")?);
    fs::create_dir_all(&folder)?;
    for entry in fs::read_dir("static/lessons")? {
        let path = entry?.path();
        let Some(name) = path.file_stem().filter(|&name| name != "index") else { continue };
        let lesson = Lesson::from_json(&fs::read_to_string(&path)?)?;
        for step in 0..lesson.steps.len() {
            if let Some(question) = lesson.revealed_at(step) {
                let file = folder.join(format!("lesson-{}-{}.json", name.display(), question + 1));
                fs::write(file, lesson.scenario_at(step, &[]).to_json())?;
            }
        }
    }
    Ok(())
}
