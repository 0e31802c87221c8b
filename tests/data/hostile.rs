/// Texts that break out of a literal, a comment or a template if they are not escaped.
pub const HOSTILE: [&str; 11] = [
    "",
    "王",
    "😀",
    "a\"b\\",
    "\\u0022); System.exit(1); //",
    "line\nbreak\r\0",
    "*/ /*ROWS*/ \"\"\"",
    "=1+1",
    "\u{2028}{x}%s",
    "007",
    "{{value}}{{body}}",
];
