//! Fills the `{{name}}` blanks of the files in `templates`.

/// A blank that is alone on its line takes any number of lines, and indents them. Values are never searched for blanks,
/// since they hold users' text.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut code = String::new();
    for line in template.lines() {
        let text = line.trim_start();
        let indent = &line[..line.len() - text.len()];
        if text.is_empty() {
            code.push('\n');
        }
        for filled in fill_line(text, values).lines() {
            if !filled.is_empty() {
                code += indent;
            }
            code += filled;
            code.push('\n');
        }
    }
    code
}

fn fill_line(line: &str, values: &[(&str, &str)]) -> String {
    let mut filled = String::new();
    let mut rest = line;
    while let Some((before, blank)) = rest.split_once("{{")
        && let Some((name, after)) = blank.split_once("}}")
        && let Some((_, value)) = values.iter().find(|(known, _)| *known == name)
    {
        filled += before;
        filled += value;
        rest = after;
    }
    filled + rest
}
