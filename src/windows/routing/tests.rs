use super::*;
use crate::windows::{Entry, Project};

/// `"id path,path port"`; a `!` after the port marks a dead entry, and port 0 a remembered project.
fn window(row: &str) -> Window {
    let [id, paths, port] = row.split('|').collect::<Vec<_>>()[..] else { panic!("{row}") };
    let paths: Vec<PathBuf> = paths.split(',').filter(|p| !p.is_empty()).map(Into::into).collect();
    let names = paths.iter().map(|path| path.file_name().unwrap().to_string_lossy().into());
    let number = port.trim_end_matches('!').parse().unwrap();
    let entry = Entry { port: number, pid: 1, version: None, token: Some("t".into()) };
    Window {
        id: id.into(),
        project: Project { names: names.collect(), paths },
        entry: (number != 0).then_some(entry),
        live: number != 0 && !port.ends_with('!'),
    }
}

/// Lower-case keys are flags and upper-case ones variables.
fn outcome(rows: &[&str], folder: &str, asks: &[(&str, &str)], has_cursor: bool) -> String {
    let mut asked = Asked::default();
    for (key, value) in asks {
        asked.by_flags = *key == key.to_lowercase();
        match key.to_lowercase().as_str() {
            "port" => asked.port = value.parse().ok(),
            "session" => asked.session = Some((*value).into()),
            _ if value.starts_with('/') => asked.workspace = Some(Wanted::Path(value.into())),
            _ => asked.workspace = Some(Wanted::Name((*value).into())),
        }
    }
    let windows: Vec<_> = rows.iter().map(|row| window(row)).collect();
    let query = Query { asked, folder: Some(folder.into()), home: "/home/u".into(), has_cursor };
    match route(&windows, &query) {
        Ok(Choice::Window(window, by)) => format!("{} by {by:?}", window.id),
        Ok(Choice::Session(name)) => format!("session {name}"),
        Err(error) => format!("error: {}", error.message),
    }
}

type Case<'a> = (&'a [&'a str], &'a str, &'a [(&'a str, &'a str)], &'a str);

#[test]
fn table() {
    let two = &["A|/w/a|1", "B|/w/b|2"];
    let twins = &["X|/x/app|1", "Y|/y/app|2"];
    let nested = &["outer|/w|1", "inner|/w/pkg|2"];
    let cases: &[Case] = &[
        (two, "/w/a/src", &[], "A by WorkingDirectory"),
        (two, "/w/a", &[("workspace", "b")], "B by Workspace"),
        (two, "/w/a", &[("workspace", "/w/b/src")], "B by Workspace"),
        (
            two,
            "/w/a",
            &[("workspace", "bb")],
            "error: no window is named \"bb\"; did you mean \"b\"",
        ),
        (two, "/w/a", &[("workspace", "/w")], "error: no window has /w open"),
        (two, "/w/ab", &[], "error: the working directory is in no open window\n  a (/w/a) port 1"),
        (two, "/w/a", &[("port", "2")], "B by Port"),
        (two, "/w/a", &[("PORT", "9")], "error: no bridge is registered on port 9"),
        (two, "/", &[("WORKSPACE", "a"), ("PORT", "2")], "A by Workspace"),
        (two, "/", &[("WORKSPACE", "a"), ("PORT", "9")], "A by Workspace"),
        (two, "/", &[("WORKSPACE", "c"), ("PORT", "2")], "error: no window is named"),
        (two, "/", &[("workspace", "a"), ("port", "2")], "error: port 2 does not belong to a"),
        (two, "/w/a", &[("session", "s")], "session s"),
        (two, "/w/a", &[("WORKSPACE", "session:s"), ("PORT", "2")], "session s"),
        (two, "/w/a", &[("session", "s"), ("workspace", "a")], "error: both the session"),
        (twins, "/", &[("workspace", "app")], "error: several windows match"),
        (twins, "/y/app", &[], "Y by WorkingDirectory"),
        (twins, "/z/app", &[], "error: the working directory"),
        (&["X|/x/app|1!", "Y|/y/app|2"], "/", &[("workspace", "app")], "error: several"),
        (nested, "/w/pkg/src", &[], "inner by WorkingDirectory"),
        (nested, "/w/other", &[], "outer by WorkingDirectory"),
        (&["outer|/w|1", "inner|/w/pkg|0"], "/w/pkg", &[], "inner by WorkingDirectory"),
        (&["M|/p,/q/r|1", "Q|/q|2"], "/q/r/s", &[], "M by WorkingDirectory"),
        (&["H|/home/u|1", "B|/w/b|2"], "/home/u/notes", &[], "error: the working directory"),
        (&["H|/home/u|1", "B|/w/b|2"], "/home/u", &[], "H by WorkingDirectory"),
        (&["A|/w/a|1", "A2|/w/a|2"], "/w/a", &[], "error: several windows match"),
        (&["A|/w/a|1", "A2|/w/a|2"], "/", &[("WORKSPACE", "/w/a"), ("PORT", "2")], "A2 by Port"),
        (&["A|/w/a|1!", "A2|/w/a|2"], "/w/a", &[], "A2 by WorkingDirectory"),
        (&["A|/w/a|1!", "B|/w/b|2"], "/elsewhere", &[], "B by OnlyLiveWindow"),
        (&["A|/w/a|1!", "B|/w/b|2"], "/w/a", &[], "A by WorkingDirectory"),
        (&["A|/w/a|0", "B|/w/b|2"], "/w/a", &[], "A by WorkingDirectory"),
        (&["A|/w/a|1!", "B|/w/b|1"], "/", &[("port", "1")], "B by Port"),
        (&["session:s||1"], "/", &[], "error: no Cursor window has a live bridge"),
        (&["Q|/w/it's \"a\" b|1", "B|/w/b|2"], "/", &[("workspace", "it's \"a\" b")], "Q by"),
    ];
    for (rows, folder, asks, expected) in cases {
        let got = outcome(rows, folder, asks, true);
        assert!(got.starts_with(expected), "{rows:?} in {folder} with {asks:?}: {got}");
    }
}

#[test]
fn the_default_session_is_implied_only_without_cursor() {
    assert_eq!(outcome(&[], "/w", &[], false), "session default");
    assert!(outcome(&[], "/w", &[], true).contains("Agents window"));
    assert!(outcome(&[], "/w", &[("workspace", "a")], false).starts_with("error"));
}

#[test]
fn a_pin_uses_the_path_where_names_collide() {
    let windows = ["X|/x/app|1", "Y|/y/app|2", "B|/w/b|3", "empty||4", "N|/w/a\nb|5"].map(window);
    let keys = windows.each_ref().map(|window| key_for(window, &windows));
    assert_eq!(keys, ["/x/app", "/y/app", "b", "empty", "N"]);
}
