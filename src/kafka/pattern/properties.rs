//! Named classes, such as `\w`, `[:alpha:]` and `\p{Lu}`, as far as topic names can tell them apart.

use super::CharSet;

/// The general categories that no character of a name is in.
const OTHER_CATEGORIES: &str = "C Cc Cf Co Cs Lm Lo Lt M Mc Me Mn Nl No Pe Pf Pi Ps S Sc Sk Sm So Z Zl Zp Zs";

/// The scripts that both dialects know, other than Latin and Common.
const OTHER_SCRIPTS: &str = "\
    Arabic Armenian Avestan Balinese Bamum Batak Bengali Bopomofo Brahmi Braille Buginese Buhid Canadian_Aboriginal \
    Carian Cham Cherokee Coptic Cuneiform Cypriot Cyrillic Deseret Devanagari Egyptian_Hieroglyphs Ethiopic Georgian \
    Glagolitic Gothic Greek Gujarati Gurmukhi Han Hangul Hanunoo Hebrew Hiragana Imperial_Aramaic Inherited \
    Inscriptional_Pahlavi Inscriptional_Parthian Javanese Kaithi Kannada Katakana Kayah_Li Kharoshthi Khmer Lao \
    Lepcha Limbu Linear_B Lisu Lycian Lydian Malayalam Mandaic Meetei_Mayek Mongolian Myanmar New_Tai_Lue Nko Ogham \
    Ol_Chiki Old_Italic Old_Persian Old_South_Arabian Old_Turkic Oriya Osmanya Phags_Pa Phoenician Rejang Runic \
    Samaritan Saurashtra Shavian Sinhala Sundanese Syloti_Nagri Syriac Tagalog Tagbanwa Tai_Le Tai_Tham Tai_Viet \
    Tamil Telugu Thaana Thai Tibetan Tifinagh Ugaritic Unknown Vai Yi";

/// `\d`, `\s`, `\w` and their opposites.
pub fn shorthand(letter: char) -> Option<CharSet> {
    let set = match letter.to_ascii_lowercase() {
        'd' => CharSet::DIGITS,
        's' => CharSet::NONE,
        'w' => !CharSet::of(".-"),
        _ => return None,
    };
    Some(set.negated_if(letter.is_ascii_uppercase()))
}

/// By its name in lower case.
pub fn posix(name: &str) -> Option<CharSet> {
    Some(match name {
        "alnum" => CharSet::LETTERS | CharSet::DIGITS,
        "alpha" => CharSet::LETTERS,
        "ascii" | "graph" | "print" => CharSet::ALL,
        "blank" | "cntrl" | "space" => CharSet::NONE,
        "digit" => CharSet::DIGITS,
        "lower" => CharSet::LOWER,
        "punct" => CharSet::PUNCTUATION,
        "upper" => CharSet::UPPER,
        "word" => return shorthand('w'),
        "xdigit" => CharSet::DIGITS | CharSet::of("abcdefABCDEF"),
        _ => return None,
    })
}

/// A Unicode general category.
pub fn category(name: &str) -> Option<CharSet> {
    Some(match name {
        "L" => CharSet::LETTERS,
        "Lu" => CharSet::UPPER,
        "Ll" => CharSet::LOWER,
        "N" | "Nd" => CharSet::DIGITS,
        "P" => CharSet::PUNCTUATION,
        "Pc" => CharSet::of("_"),
        "Pd" => CharSet::of("-"),
        "Po" => CharSet::of("."),
        _ if OTHER_CATEGORIES.split(' ').any(|other| other == name) => CharSet::NONE,
        _ => return None,
    })
}

/// The script whose name, as Unicode spells it, passes the test.
pub fn script(is_named: impl Fn(&str) -> bool) -> Option<CharSet> {
    if is_named("Latin") {
        Some(CharSet::LETTERS)
    } else if is_named("Common") {
        Some(!CharSet::LETTERS)
    } else {
        OTHER_SCRIPTS.split(' ').any(is_named).then_some(CharSet::NONE)
    }
}
