//! What a terminal shows around a tool's output: prompts, notices, log lines and footers.

use regex_lite::Regex;
use std::borrow::Cow;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chatter {
    Prompt,
    Notice,
    Log,
    /// With the number of records or rows that the tool says it printed.
    Footer(u64),
}

fn any_of(patterns: &[&str]) -> Regex {
    Regex::new(&format!("^(?:{})", patterns.join("|"))).expect("the patterns are constants")
}

static PROMPT: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r#"(?:[^,;|"\t]*[ /\\])?kafka-(?:[a-z-]*console-consumer|consumer-groups|topics|get-offsets|run-class)\S* +\S"#,
        r#"(?:[^,;|"\t]*[ /])?(?:(?:kcat|kafkacat|psql|mysql) +-|rpk (?:topic|group) )"#,
        r"(?:\(\S+\) )?(?:\[?[\w.! -]+@[\w.-]+(?::\S| )[^,;|$#%]*|[\w.-]+@[\w.-]+ |(?:ba)?sh-[\d.]+|[~/]\S* ?)[$#%](?: [a-z./]| ?$)",
        r"[$❯] [a-z./]|➜ |sqlite3 ",
        r"(?:PS )?[A-Z]:\\[^>]*>",
        r"(?:mysql|sqlite|MariaDB \[\S*\])>(?: |$)|    -> ",
        r"\w+[=-][#>](?: ?$| (?i:select |with |from |where |group |order |\\))",
    ])
});

static NOTICE: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"(?:Option|Warning:|WARNING:) --?\S+ is deprecated",
        r"The consumer rebalance protocol \(KIP-848\)",
        r"Using the ConsoleConsumer with old consumer",
        r"% (?:Reached end of topic|Auto-selecting|Waiting for group|Group \S+ rebalanced|ERROR:)",
        r"SLF4J[:(]|log4j:|Picked up _?JAVA_|OpenJDK .* warning:|mysql: \[Warning\]",
        r"Default(?:ed|ing) container |command terminated with exit code|pod \S+ deleted",
        r"nohup: |Unable to use a TTY|Time: [\d.]+ ms|Timing is on|==> .* <==$",
        r"(?:\^C|\(END\)|--More--|```\w*) *$",
    ])
});

static LOG: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[r"\[(?:\d{4}-\d\d-\d\d[ T][\d:,.]+|[\w-]+)\] (?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL) ", r"%\d\|[\d.]+\|"])
});

static STACK_TRACE: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[r"(?:Caused by: )?(?:[a-z]+\.)+\w+(?:Exception|Error)\b", r"\s+at [\w.$/<>]+\(", r"\s+\.\.\. \d+ more"])
});

static FOOTER: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"(?:\^C)?Processed a total of (\d+) message",
        r"\((\d+) (?:rows?(?: affected)?|行记录)\) *$",
        r"(\d+) rows? (?:in set|selected)",
    ])
});

/// Within this many lines, any line may be chatter.
const OPENING: u32 = 50;
/// How many bytes of a line the patterns see.
const LOOKED_AT: usize = 500;

/// Tells chatter from content, line by line.
#[derive(Default)]
pub struct Listener {
    lines: u32,
    previous: Option<Chatter>,
    /// The previous line was a command that goes on.
    is_in_command: bool,
    has_prompt: bool,
}

impl Listener {
    #[inline]
    pub fn hear(&mut self, line: &str) -> Option<Chatter> {
        self.lines = self.lines.saturating_add(1);
        if self.previous.is_none() && self.lines > OPENING && !is_suspect(line) {
            return None;
        }
        self.previous = self
            .identify(&line[..line.floor_char_boundary(LOOKED_AT)])
            .filter(|&kind| kind == Chatter::Log || line.len() < 16 * LOOKED_AT);
        let is_prompt = self.previous == Some(Chatter::Prompt);
        self.has_prompt |= is_prompt;
        self.is_in_command = is_prompt && line.trim_end().ends_with(['\\', '`']);
        self.previous
    }

    fn identify(&self, line: &str) -> Option<Chatter> {
        if self.is_in_command || self.has_prompt && matches!(line.trim_end(), "$" | "❯") {
            Some(Chatter::Prompt)
        } else if self.previous == Some(Chatter::Log) && STACK_TRACE.is_match(line) {
            Some(Chatter::Log)
        } else if line.contains('\t') {
            None
        } else if let Some(footer) = FOOTER.captures(line) {
            footer.iter().skip(1).flatten().next()?.as_str().parse().ok().map(Chatter::Footer)
        } else {
            let kinds = [(&LOG, Chatter::Log), (&NOTICE, Chatter::Notice), (&PROMPT, Chatter::Prompt)];
            kinds.into_iter().find(|(pattern, _)| pattern.is_match(line)).map(|(_, kind)| kind)
        }
    }
}

/// kcat's notices come at once and its records in blocks, so in one file a notice may land inside a record. This is
/// where such a notice begins.
#[inline]
pub fn interruption(line: &str) -> Option<usize> {
    let may_end_notice = line.len() > 40 && matches!(line.as_bytes(), [.., b'0'..=b'9' | b'g']);
    may_end_notice.then(|| line.rfind("% Reached end of topic "))?.filter(|&at| !line[at..].contains('\t'))
}

static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\x1b\[[\d;]*[mK]").expect("the pattern is a constant"));

/// Without what `grep --color=always` adds.
pub fn uncoloured(text: &str) -> Cow<'_, str> {
    if text.contains('\x1b') { COLOUR.replace_all(text, "") } else { text.into() }
}

/// The start of a line, for a message.
pub fn excerpt(text: &str) -> String {
    let shown = text.chars().take(60).map(|character| if character.is_control() { ' ' } else { character });
    shown.chain(text.chars().nth(60).map(|_| '…')).collect()
}

/// A cheap test that spares millions of records the patterns.
#[inline]
fn is_suspect(line: &str) -> bool {
    const BEGINNINGS: &[&str] = &[
        "[",
        "(",
        "Processed ",
        "Option ",
        "The consumer ",
        "PS ",
        "mysql>",
        "==> ",
        "➜ ",
        "❯ ",
        "Time: ",
        "Unable ",
        "pod ",
        "command ",
        "SLF4J",
        "Picked up ",
        "Default",
        "OpenJDK ",
    ];
    let bytes = line.as_bytes();
    let is_sentence = || memchr::memchr2(b'\t', b' ', bytes).is_some_and(|at| bytes[at] == b' ');
    let has_prompt = || memchr::memchr3_iter(b'$', b'#', b'%', bytes).any(|at| bytes.get(at + 1) == Some(&b' '));
    let has_sign = || {
        line.ends_with(" sec)") || line.ends_with(" selected.") || matches!(bytes, [_, b':', b'\\', ..]) || has_prompt()
    };
    matches!(bytes, [.., b'$' | b'#' | b'%' | b'>'] | [b'%' | b'^' | b'`', ..] | b"(END)" | b"--More--")
        || is_sentence() && (BEGINNINGS.iter().any(|beginning| line.starts_with(beginning)) || has_sign())
}
