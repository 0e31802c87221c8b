//! `remedy FIRST SECOND SECONDS` prints the best remedy for the group in two describes. The rig then applies it.

use partition_lab::analysis::diagnosis::Pastes;
use partition_lab::kafka::json;
use std::error::Error;
use std::fs::read_to_string;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, first, second, seconds] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: remedy FIRST SECOND SECONDS".into());
    };
    let pastes = Pastes {
        first: read_to_string(first)?,
        second: read_to_string(second)?,
        seconds: Some(seconds.parse()?),
        group: None,
    };
    println!("{}", json::write(pastes.diagnose()?.remedies.first().ok_or("there is no remedy")?));
    Ok(())
}
