//! Runs generated code against the broker. Each program's files stay in `live` in Cargo's scratch folder.

use crate::broker;
use crate::service::{Service, empty_folder, rig_class_path, wait_until};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

static JVM: LazyLock<Service> = LazyLock::new(|| {
    let (classes, rig) = (empty_folder("classes"), rig_class_path());
    let mut javac = Command::new("javac");
    javac.args(["-J-XX:TieredStopAtLevel=1", "-Xlint:all,-path,-classfile", "-Werror", "-proc:none", "-cp", &rig]);
    run(javac.arg("-d").arg(&classes).arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/live/Programs.java")));
    Service::start("Programs", &format!("{}:{rig}", classes.display())).0
});

/// File names and their code. The first is the one to run.
pub type Files<'a> = &'a [(&'a str, &'a str)];

fn write(name: &str, files: Files) -> PathBuf {
    let folder = empty_folder(name);
    assert!(files[0].1.contains("localhost:9092"), "{name} would connect to a broker that is not ours");
    for (file, code) in files {
        std::fs::write(folder.join(file), code.replace("localhost:9092", broker::address())).unwrap();
    }
    folder
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Runs it to its end, and gives what it printed.
pub fn run_python(name: &str, files: Files) -> String {
    run(Command::new("python3").args(["-B", files[0].0]).current_dir(write(name, files)))
}

/// Runs it to its end, and gives what it printed.
pub fn run_java(name: &str, files: Files) -> String {
    Java::start(name, files).finish()
}

/// A running program, which is stopped when this is dropped.
pub struct Java {
    folder: PathBuf,
}

impl Java {
    pub fn start(name: &str, files: Files) -> Self {
        let folder = write(name, files);
        JVM.ask(json!({ "do": "start", "folder": folder, "main": files[0].0.trim_end_matches(".java") }));
        Self { folder }
    }

    fn status(&self) -> Value {
        let status = JVM.ask(json!({ "do": "status", "folder": self.folder }));
        let failure = status["failure"].as_str().unwrap();
        assert!(failure.is_empty(), "{} threw {failure}", self.folder.display());
        status
    }

    /// What it has printed so far.
    pub fn lines(&self) -> Vec<String> {
        self.status()["output"].as_str().unwrap().lines().map(str::to_owned).collect()
    }

    /// All its lines, once there are at least `count`.
    pub fn wait_for_lines(&self, count: usize) -> Vec<String> {
        wait_until(&format!("{} prints {count} lines", self.folder.display()), || self.lines().len() >= count);
        self.lines()
    }

    pub fn finish(self) -> String {
        wait_until(&format!("{} ends", self.folder.display()), || self.status()["running"] == false);
        self.status()["output"].as_str().unwrap().to_owned()
    }
}

impl Drop for Java {
    fn drop(&mut self) {
        // A second panic would abort the other tests.
        if !std::thread::panicking() {
            JVM.ask(json!({ "do": "stop", "folder": self.folder }));
        }
    }
}
