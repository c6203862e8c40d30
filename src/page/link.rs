//! Links the ES modules under `src/page` into self-contained expressions, so that building needs
//! neither Node nor a bundler.
//!
//! Each `index.js` one folder down becomes `$OUT_DIR/<folder>.js`, with a compressed twin `.deflate`,
//! and each file of `src/page/main` one of its own name. The expression's value is the object of that
//! entry's exports. Only this subset of module syntax is understood: `import { a, b } from './x.js';`
//! and `export` before a `function`, `class` or `const`, all at the start of a line, with no import
//! cycles.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs};

use miniz_oxide::deflate::compress_to_vec;

const BEST_COMPRESSION: u8 = 9;

fn main() {
    println!("cargo::rerun-if-changed=src/page");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let write = |named_after: &Path, extension: &str, contents: &[u8]| {
        let file = out.join(named_after.file_name().expect("a named file"));
        fs::write(file.with_extension(extension), contents).expect("OUT_DIR is writable");
    };
    for folder in list("src/page").filter(|folder| folder.join("index.js").exists()) {
        let code = link(&folder.join("index.js"));
        write(&folder, "js", code.as_bytes());
        write(&folder, "deflate", &compress_to_vec(code.as_bytes(), BEST_COMPRESSION));
    }
    for file in list("src/page/main").filter(|file| file.extension() == Some("js".as_ref())) {
        write(&file, "js", link(&file).as_bytes());
    }
}

fn list(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).expect("the page sources exist").map(|entry| entry.expect(folder).path())
}

fn link(entry: &Path) -> String {
    let mut linker = Linker::default();
    let index = linker.add(entry);
    let (_, exports) = &linker.linked[index];
    let members: Vec<_> = exports.iter().map(|name| format!("{name}: {name}${index}")).collect();
    let (code, members) = (to_ascii(&linker.code), members.join(", "));
    // In this form V8 compiles it at once, where it would scan an arrow function first.
    format!("(function () {{\n'use strict';\n{code}return {{ {members} }};\n}})()")
}

/// One other character makes the browser convert and keep the whole text at two bytes each.
fn to_ascii(code: &str) -> String {
    let spell = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ ..0x80) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    code.encode_utf16().map(spell).collect()
}

#[derive(Default)]
struct Linker {
    linked: Vec<(PathBuf, Vec<String>)>,
    in_progress: Vec<PathBuf>,
    code: String,
}

impl Linker {
    /// Appends a module after its imports and returns its number. A module is a block, and hands
    /// each export over in a variable `name$number`, which a new document sets up faster than objects.
    fn add(&mut self, path: &Path) -> usize {
        let path = path.canonicalize().unwrap_or_else(|e| panic!("{}: {e}", path.display()));
        if let Some(index) = self.linked.iter().position(|(known, _)| *known == path) {
            return index;
        }
        assert!(!self.in_progress.contains(&path), "import cycle: {:#?}", self.in_progress);
        self.in_progress.push(path.clone());

        let source = fs::read_to_string(&path).expect("page sources are UTF-8");
        let mut lines = source.lines().filter(|line| !is_comment(line.trim()));
        let (mut body, mut exports) = (String::new(), Vec::new());
        while let Some(line) = lines.next() {
            if let Some(start) = line.strip_prefix("import ") {
                let mut import = start.to_owned();
                while !import.ends_with(';') {
                    import.push_str(lines.next().expect("an import ends in a semicolon"));
                }
                let (names, file) = import.split_once(" from ").expect("a named import");
                let index = self.add(&path.with_file_name(file.trim_matches(['\'', ';'])));
                let names = names.trim_matches(['{', '}']).split(',').map(str::trim);
                for name in names.filter(|name| !name.is_empty()) {
                    let (theirs, ours) = name.split_once(" as ").unwrap_or((name, name));
                    let _ = writeln!(body, "const {ours} = {theirs}${index};");
                }
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.push(declared_name(declaration).to_owned());
                let _ = writeln!(body, "{declaration}");
            } else {
                let _ = writeln!(body, "{}", line.trim_start());
            }
        }

        self.in_progress.pop();
        let index = self.linked.len();
        for name in &exports {
            let _ = writeln!(body, "var {name}${index} = {name};");
        }
        let _ = writeln!(self.code, "{{\n{body}}}");
        self.linked.push((path, exports));
        index
    }
}

/// Whole-line comments only. The formatter puts operators at the end of a line, so a line that
/// starts with `* ` is always part of a block comment.
fn is_comment(line: &str) -> bool {
    let one_block = line.starts_with("/*") && line.find("*/").is_none_or(|at| at + 2 == line.len());
    one_block || line.starts_with("//") || line.starts_with("* ") || matches!(line, "" | "*" | "*/")
}

fn declared_name(declaration: &str) -> &str {
    declaration
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .find(|word| !matches!(*word, "" | "async" | "function" | "class" | "const"))
        .expect("an export declares a name")
}
