//! `cursor-browser mcp` under a name of its own, for clients that take a command and no arguments.

fn main() -> std::process::ExitCode {
    let mut arguments = std::env::args_os().skip(1).peekable();
    // A standalone browser's bridge is started from whichever program is running.
    let is_bridge = arguments.peek().is_some_and(|first| first == "serve-session");
    cursor_browser::run((!is_bridge).then(|| "mcp".into()).into_iter().chain(arguments))
}
