//! A Java process that answers requests as `Serve.java` does. It ends with the tests, since its stdin closes then.

use serde_json::Value;
use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

/// How long anything may take before a test gives up. It is generous, since only a failure waits this long.
const PATIENCE: Duration = Duration::from_secs(90);
const BROKER_LIFETIME: Duration = Duration::from_secs(180);

/// Who waits for each answer, or `None` once the process has ended.
type Waiting = Mutex<Option<HashMap<u64, mpsc::Sender<Value>>>>;

pub struct Service {
    process: Mutex<Child>,
    waiting: Arc<Waiting>,
    next_id: AtomicU64,
    log: PathBuf,
}

impl Service {
    /// Also gives the first line that the process prints, which says that it is ready.
    pub fn start(class: &str, class_path: &str) -> (Self, String) {
        let log = empty_folder(class).join("log.txt");
        let mut process = Command::new("java")
            .args(["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"])
            // Keeps the clients' logs out of what a tool prints while it has borrowed the streams.
            .arg("-Dorg.slf4j.simpleLogger.cacheOutputStream=true")
            .args(["-cp", class_path, class])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::create(&log).unwrap())
            .spawn()
            .expect("java should be on PATH");
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let mut greeting = String::new();
        output.read_line(&mut greeting).unwrap();
        let waiting = Arc::new(Mutex::new(Some(HashMap::new())));
        let service = Self { process: Mutex::new(process), waiting: waiting.clone(), next_id: AtomicU64::new(0), log };
        assert!(!greeting.is_empty(), "{class} did not start. See {}", service.log.display());
        std::thread::spawn(move || deliver_answers(output, &waiting));
        (service, greeting.trim().to_owned())
    }

    pub fn ask(&self, mut request: Value) -> Value {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        request["id"] = id.into();
        let (sender, receiver) = mpsc::channel();
        self.waiting.lock().unwrap().as_mut().map(|waiting| waiting.insert(id, sender));
        let line = format!("{request}\n");
        let written = self.process.lock().unwrap().stdin.as_mut().unwrap().write_all(line.as_bytes());
        let Some(mut answer) = written.ok().and_then(|()| receiver.recv_timeout(BROKER_LIFETIME).ok()) else {
            panic!("Java did not answer {}. See {}", request["do"], self.log.display());
        };
        if let Some(error) = answer["error"].as_str() {
            panic!("{} failed: {error}", request["do"]);
        }
        answer["result"].take()
    }
}

fn deliver_answers(output: BufReader<ChildStdout>, waiting: &Waiting) {
    for answer in serde_json::Deserializer::from_reader(output).into_iter::<Value>().map_while(Result::ok) {
        let id = answer["id"].as_u64().unwrap();
        let sender = waiting.lock().unwrap().as_mut().unwrap().remove(&id).unwrap();
        sender.send(answer).unwrap();
    }
    *waiting.lock().unwrap() = None;
}

pub fn rig_class_path() -> String {
    std::env::var("RIG_CLASSPATH").expect(
        "RIG_CLASSPATH should list the compiled rig and Kafka's jars. Run these tests with `./dev test`, which sets it",
    )
}

pub fn empty_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("live").join(name);
    if folder.exists() {
        std::fs::remove_dir_all(&folder).unwrap();
    }
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Runs every case at once, for cases that mostly wait for the broker.
pub fn each_at_once<T: Send>(cases: impl IntoIterator<Item = T>, test: impl Fn(T) + Sync) {
    std::thread::scope(|scope| {
        for case in cases {
            scope.spawn(|| test(case));
        }
    });
}
